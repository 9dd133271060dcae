EXTRA_DIST += docs/bodies.md
