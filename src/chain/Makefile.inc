core_sources += src/chain/cookies.c src/chain/cookies.h
