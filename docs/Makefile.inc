EXTRA_DIST += docs/bodies.md
EXTRA_DIST += docs/cookies.md docs/urls.md
