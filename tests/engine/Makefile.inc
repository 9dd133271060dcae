unit_tests += tests/engine/authentication_test
unit_tests += tests/engine/bad_input_test
unit_tests += tests/engine/bridge_test
unit_tests += tests/engine/call_test
unit_tests += tests/engine/dispatcher_test
unit_tests += tests/engine/download_test
unit_tests += tests/engine/executor_test
unit_tests += tests/engine/http1_test
unit_tests += tests/engine/http2_test
unit_tests += tests/engine/interceptor_test
unit_tests += tests/engine/interruption_test
unit_tests += tests/engine/listener_test
unit_tests += tests/engine/multiplexing_test
unit_tests += tests/engine/pool_test
unit_tests += tests/engine/queue_interceptor_test
unit_tests += tests/engine/queue_test
unit_tests += tests/engine/real_server_test
unit_tests += tests/engine/redirect_test
unit_tests += tests/engine/retry_test
unit_tests += tests/engine/stress_test
unit_tests += tests/engine/timeout_test
unit_tests += tests/engine/upload_test

unit_tests += tests/engine/out_of_memory_test
failing_allocator = tests/engine/allocator.c tests/engine/allocator.h
failing_allocator_flags = -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc
tests_engine_out_of_memory_test_SOURCES = tests/engine/out_of_memory_test.c $(failing_allocator)
tests_engine_out_of_memory_test_LDFLAGS = $(failing_allocator_flags)
