EXTRA_DIST += docs/bodies.md
EXTRA_DIST += docs/cookies.md docs/urls.md
EXTRA_DIST += docs/server-sent-events.md
EXTRA_DIST += docs/websocket.md
EXTRA_DIST += docs/testing.md
EXTRA_DIST += docs/network.md docs/tls.md
dist_man_MANS += docs/weft.1
EXTRA_DIST += docs/cache.md
