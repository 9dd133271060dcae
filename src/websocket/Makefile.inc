core_sources += src/websocket/deflate.c
core_sources += src/websocket/deflate.h
core_sources += src/websocket/frame.c
core_sources += src/websocket/frame.h
core_sources += src/websocket/message.c
core_sources += src/websocket/message.h
