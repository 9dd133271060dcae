<abi-corpus version='2.1' soname='libweft.so.0'>
  <elf-function-symbols>
    <elf-symbol name='weft_body_length' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_body_media_type' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_body_new_borrowed' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_body_new_bytes' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_body_new_descriptor' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_body_new_file' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_body_new_form' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_body_new_pipe' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_body_new_producer' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_body_new_queue_producer' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_body_new_source' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_body_one_shot' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_body_open' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_body_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_body_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cache_count' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cache_evict_all' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cache_flush' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cache_list' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cache_listing_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cache_listing_urls' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cache_open' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cache_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cache_remove' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cache_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cache_status_name' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_call_attempt' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_call_attempt_count' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_call_cancel' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_call_canceled' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_call_clone' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_call_enqueue' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_call_error' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_call_execute' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_call_new' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_call_progress' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_call_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_call_request' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_call_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_call_set_call_timeout' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_call_set_connect_timeout' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_call_set_follow_redirects' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_call_set_read_timeout' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_call_set_retry_on_failure' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_call_set_start_at_once' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_call_set_write_timeout' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_call_submit' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_chain_call' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_chain_fail' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_chain_finish' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_chain_forward' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_chain_proceed' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_chain_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_chain_request' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_chain_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_chain_route' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_challenges_count' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_challenges_parameter' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_challenges_parse' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_challenges_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_challenges_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_challenges_scheme' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_challenges_token' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_add_allowed_addresses' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_add_basic_credentials' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_add_bearer_token' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_add_dns_override' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_add_interceptor' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_add_listener' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_add_logger' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_add_network_interceptor' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_add_network_logger' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_add_pin' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_add_pin_file' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_add_queue_interceptor' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_add_queue_listener' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_add_queue_network_interceptor' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_build' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_new' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_allow_cleartext' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_authenticator' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_backoff' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_ca_directory' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_ca_file' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_ca_pem' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_cache' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_call_timeout' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_client_certificate_file' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_client_certificate_pem' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_connect_timeout' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_cookie_hook' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_cookie_jar' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_doh' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_fast_fallback' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_follow_insecure_redirects' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_follow_redirects' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_har' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_insecure_skip_verify' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_interface' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_ip_version' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_keep_system_cas' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_key_log_file' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_max_follow_ups' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_max_response_bytes' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_mock' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_no_proxy' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_ping_interval' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_protocols' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_proxy' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_proxy_authenticator' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_proxy_ca_file' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_proxy_credentials' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_proxy_selector' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_public_only' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_queue_authenticator' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_queue_cookie_hook' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_queue_proxy_authenticator' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_queue_proxy_selector' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_queue_resolver' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_read_timeout' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_resolver' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_retry_on_failure' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_tls_ciphers' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_tls_resumption' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_tls_versions' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_unix_socket' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_user_agent' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_builder_set_write_timeout' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_dispatcher' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_get' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_new' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_pool' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_preconnect' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_client_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cookie_jar_clear' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cookie_jar_list' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cookie_jar_load' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cookie_jar_new' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cookie_jar_receive' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cookie_jar_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cookie_jar_remove' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cookie_jar_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cookie_jar_save' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cookie_jar_set' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cookie_list_items' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cookie_list_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_delivery_name' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_dispatcher_cancel_all' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_dispatcher_queued_calls' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_dispatcher_running_calls' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_dispatcher_set_executor' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_dispatcher_set_idle_hook' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_dispatcher_set_max_calls' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_dispatcher_set_max_calls_per_host' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_dispatcher_set_max_queued_calls' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_dispatcher_set_queue_idle_hook' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_error_cause' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_error_cause_code' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_error_delivery' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_error_kind' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_error_message' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_error_new' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_error_phase' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_error_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_error_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_event_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_event_source_cancel' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_event_source_error' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_event_source_new' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_event_source_open' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_event_source_receive' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_event_source_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_event_source_response' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_event_source_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_event_source_retry' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_event_source_set_idle_timeout' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_event_source_set_max_event_bytes' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_event_source_set_reconnect' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_event_source_try_open' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_event_source_try_receive' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_har_export' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_har_hide' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_har_new' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_har_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_har_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_har_set_show_secrets' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_job_run' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_logger_hide' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_logger_new' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_logger_new_fd' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_logger_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_logger_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_logger_set_level' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_logger_set_show_secrets' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_media_type_essence' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_media_type_parameter' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_media_type_parse' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_media_type_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_media_type_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_mock_add_failure' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_mock_add_response' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_mock_new' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_mock_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_mock_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_mock_take_request' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_multipart_builder_add_field' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_multipart_builder_add_file' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_multipart_builder_add_part' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_multipart_builder_build' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_multipart_builder_new' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_multipart_builder_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_multipart_builder_set_boundary' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_multipart_reader_headers' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_multipart_reader_new' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_multipart_reader_next' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_multipart_reader_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_multipart_reader_try_next' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_notice_call' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_notice_kind_of' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_notice_name' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_notice_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_notice_request' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_notice_response' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_notice_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_notice_text' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_notice_time' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_notice_value' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_phase_name' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_pool_connections' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_pool_evict_all' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_pool_idle_connections' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_pool_set_keep_alive' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_pool_set_max_age' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_pool_set_max_connections_per_host' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_pool_set_max_idle_connections' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_prompt_answer' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_prompt_answer_request' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_prompt_fail' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_prompt_items' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_prompt_kind_of' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_prompt_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_prompt_response' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_prompt_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_prompt_url' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_queue_fd' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_queue_new' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_queue_poll' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_queue_post' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_queue_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_queue_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_body' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_builder_add_headers' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_builder_build' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_builder_clear_headers' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_builder_new' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_builder_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_builder_set_basic_credentials' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_builder_set_body' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_builder_set_cache_partition' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_builder_set_cache_url' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_builder_set_flags' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_builder_set_header' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_builder_set_method' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_builder_set_parsed_url' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_builder_set_tag' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_builder_set_url' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_builder_suppress_header' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_flags' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_header' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_headers' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_method' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_new_get' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_new_gzipped' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_tag' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_request_url' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_body' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_builder_add_headers' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_builder_build' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_builder_clear_headers' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_builder_new' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_builder_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_builder_set_body' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_builder_set_header' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_builder_set_status' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_cache_reason' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_cache_status' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_cached' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_header' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_headers' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_network' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_network_request' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_prior' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_protocol' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_reason' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_received_at' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_request' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_retry_after' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_route' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_sent_at' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_response_status' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_route_certificate' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_route_connection_id' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_route_local_address' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_route_protocol' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_route_proxy' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_route_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_route_remote_address' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_route_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_route_tls_cipher' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_route_tls_resumed' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_route_tls_version' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_sink_fail' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_sink_finish' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_sink_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_sink_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_sink_try_write' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_sink_write' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_source_error' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_source_exhausted' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_source_length' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_source_new_saving' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_source_read' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_source_read_all' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_source_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_source_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_source_save' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_source_trailers' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_source_try_read' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_source_try_read_all' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_status_name' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_str' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_builder_add_parameter' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_builder_add_segment' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_builder_build' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_builder_new' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_builder_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_builder_remove_parameter' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_builder_set_fragment' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_builder_set_host' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_builder_set_port' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_builder_set_scheme' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_builder_set_user_info' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_fragment' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_host' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_parameters' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_parse' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_password' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_path' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_port' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_query' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_scheme' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_segments' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_text' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_username' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_version' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_websocket_cancel' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_websocket_close' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_websocket_close_code' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_websocket_error' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_websocket_new' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_websocket_open' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_websocket_parse_url' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_websocket_receive' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_websocket_release' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_websocket_response' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_websocket_retain' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_websocket_send' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_websocket_set_compression' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_websocket_set_max_message_bytes' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_websocket_try_close' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_websocket_try_open' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_websocket_try_receive' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_websocket_try_send' version='WEFT_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='src/addons/backoff.c' language='LANG_C11'>
    <function-decl name='weft_client_builder_set_backoff' mangled-name='weft_client_builder_set_backoff' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_backoff@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/addons/doh.c' language='LANG_C11'>
    <function-decl name='weft_client_builder_set_doh' mangled-name='weft_client_builder_set_doh' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_doh@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='8f92235e'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/addons/har.c' language='LANG_C11'>
    <typedef-decl name='weft_har' type-id='611c2157' id='b8a6ae36'/>
    <pointer-type-def type-id='b8a6ae36' size-in-bits='64' id='1687cf3f'/>
    <pointer-type-def type-id='1687cf3f' size-in-bits='64' id='8ccafe0f'/>
    <function-decl name='weft_har_new' mangled-name='weft_har_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_har_new@@WEFT_0.1'>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='8ccafe0f'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_har_retain' mangled-name='weft_har_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_har_retain@@WEFT_0.1'>
      <parameter type-id='1687cf3f'/>
      <return type-id='1687cf3f'/>
    </function-decl>
    <function-decl name='weft_har_release' mangled-name='weft_har_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_har_release@@WEFT_0.1'>
      <parameter type-id='1687cf3f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_har_hide' mangled-name='weft_har_hide' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_har_hide@@WEFT_0.1'>
      <parameter type-id='1687cf3f'/>
      <parameter type-id='1942631b'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_har_set_show_secrets' mangled-name='weft_har_set_show_secrets' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_har_set_show_secrets@@WEFT_0.1'>
      <parameter type-id='1687cf3f'/>
      <parameter type-id='c894953d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_har_export' mangled-name='weft_har_export' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_har_export@@WEFT_0.1'>
      <parameter type-id='1687cf3f'/>
      <parameter type-id='b3a917e9'/>
      <return type-id='647ef825'/>
    </function-decl>
    <class-decl name='weft_har' is-struct='yes' visibility='default' is-declaration-only='yes' id='611c2157'/>
  </abi-instr>
  <abi-instr address-size='64' path='src/addons/har_stage.c' language='LANG_C11'>
    <function-decl name='weft_client_builder_set_har' mangled-name='weft_client_builder_set_har' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_har@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1687cf3f'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/addons/log_stage.c' language='LANG_C11'>
    <typedef-decl name='weft_logger' type-id='f96968a0' id='2d23b9eb'/>
    <pointer-type-def type-id='2d23b9eb' size-in-bits='64' id='bda5c876'/>
    <function-decl name='weft_client_builder_add_logger' mangled-name='weft_client_builder_add_logger' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_add_logger@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='bda5c876'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_add_network_logger' mangled-name='weft_client_builder_add_network_logger' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_add_network_logger@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='bda5c876'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <class-decl name='weft_logger' is-struct='yes' visibility='default' is-declaration-only='yes' id='f96968a0'/>
  </abi-instr>
  <abi-instr address-size='64' path='src/addons/logger.c' language='LANG_C11'>
    <typedef-decl name='weft_log_fn' type-id='636811b3' id='127bb5d8'/>
    <typedef-decl name='weft_log_level' type-id='3ff5601b' id='3478177a'/>
    <pointer-type-def type-id='127bb5d8' size-in-bits='64' id='518ae43b'/>
    <pointer-type-def type-id='bda5c876' size-in-bits='64' id='e7fa68d4'/>
    <function-decl name='weft_logger_new' mangled-name='weft_logger_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_logger_new@@WEFT_0.1'>
      <parameter type-id='3478177a'/>
      <parameter type-id='518ae43b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='d218d91b'/>
      <parameter type-id='e7fa68d4'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_logger_new_fd' mangled-name='weft_logger_new_fd' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_logger_new_fd@@WEFT_0.1'>
      <parameter type-id='3478177a'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='e7fa68d4'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_logger_retain' mangled-name='weft_logger_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_logger_retain@@WEFT_0.1'>
      <parameter type-id='bda5c876'/>
      <return type-id='bda5c876'/>
    </function-decl>
    <function-decl name='weft_logger_release' mangled-name='weft_logger_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_logger_release@@WEFT_0.1'>
      <parameter type-id='bda5c876'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_logger_set_level' mangled-name='weft_logger_set_level' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_logger_set_level@@WEFT_0.1'>
      <parameter type-id='bda5c876'/>
      <parameter type-id='3478177a'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_logger_hide' mangled-name='weft_logger_hide' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_logger_hide@@WEFT_0.1'>
      <parameter type-id='bda5c876'/>
      <parameter type-id='1942631b'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_logger_set_show_secrets' mangled-name='weft_logger_set_show_secrets' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_logger_set_show_secrets@@WEFT_0.1'>
      <parameter type-id='bda5c876'/>
      <parameter type-id='c894953d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='636811b3'>
      <parameter type-id='1942631b'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c5c76c9c'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='src/addons/mock.c' language='LANG_C11'>
    <typedef-decl name='weft_mock' type-id='fa593062' id='2bce319d'/>
    <pointer-type-def type-id='2bce319d' size-in-bits='64' id='d0932220'/>
    <pointer-type-def type-id='d0932220' size-in-bits='64' id='619e95be'/>
    <class-decl name='weft_mock' is-struct='yes' visibility='default' is-declaration-only='yes' id='fa593062'/>
    <function-decl name='weft_mock_new' mangled-name='weft_mock_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_mock_new@@WEFT_0.1'>
      <parameter type-id='619e95be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_mock_retain' mangled-name='weft_mock_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_mock_retain@@WEFT_0.1'>
      <parameter type-id='d0932220'/>
      <return type-id='d0932220'/>
    </function-decl>
    <function-decl name='weft_mock_release' mangled-name='weft_mock_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_mock_release@@WEFT_0.1'>
      <parameter type-id='d0932220'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_mock_add_response' mangled-name='weft_mock_add_response' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_mock_add_response@@WEFT_0.1'>
      <parameter type-id='d0932220'/>
      <parameter type-id='6bca7163'/>
      <parameter type-id='8f92235e'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_mock_add_failure' mangled-name='weft_mock_add_failure' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_mock_add_failure@@WEFT_0.1'>
      <parameter type-id='d0932220'/>
      <parameter type-id='647ef825'/>
      <parameter type-id='bd96515b'/>
      <parameter type-id='8f92235e'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_mock_take_request' mangled-name='weft_mock_take_request' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_mock_take_request@@WEFT_0.1'>
      <parameter type-id='d0932220'/>
      <parameter type-id='f38f8f75'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_mock' mangled-name='weft_client_builder_set_mock' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_mock@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='d0932220'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/base/error.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <class-decl name='weft_slice' size-in-bits='128' is-struct='yes' visibility='default' id='16759e5e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='length' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='weft_cause' type-id='3ff5601b' id='ecb271d2'/>
    <typedef-decl name='weft_delivery' type-id='3ff5601b' id='bd96515b'/>
    <typedef-decl name='weft_error' type-id='6f44d1f2' id='884ec27b'/>
    <typedef-decl name='weft_phase' type-id='3ff5601b' id='12a0505e'/>
    <typedef-decl name='weft_slice' type-id='16759e5e' id='1942631b'/>
    <typedef-decl name='weft_status' type-id='3ff5601b' id='647ef825'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <qualified-type-def type-id='884ec27b' const='yes' id='556c4e4b'/>
    <pointer-type-def type-id='556c4e4b' size-in-bits='64' id='da7f62b3'/>
    <pointer-type-def type-id='884ec27b' size-in-bits='64' id='d1fc1820'/>
    <pointer-type-def type-id='d1fc1820' size-in-bits='64' id='99d9d7be'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='weft_error_new' mangled-name='weft_error_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_error_new@@WEFT_0.1'>
      <parameter type-id='647ef825'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_error_retain' mangled-name='weft_error_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_error_retain@@WEFT_0.1'>
      <parameter type-id='d1fc1820'/>
      <return type-id='d1fc1820'/>
    </function-decl>
    <function-decl name='weft_error_release' mangled-name='weft_error_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_error_release@@WEFT_0.1'>
      <parameter type-id='d1fc1820'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_error_kind' mangled-name='weft_error_kind' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_error_kind@@WEFT_0.1'>
      <parameter type-id='da7f62b3'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_error_phase' mangled-name='weft_error_phase' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_error_phase@@WEFT_0.1'>
      <parameter type-id='da7f62b3'/>
      <return type-id='12a0505e'/>
    </function-decl>
    <function-decl name='weft_error_delivery' mangled-name='weft_error_delivery' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_error_delivery@@WEFT_0.1'>
      <parameter type-id='da7f62b3'/>
      <return type-id='bd96515b'/>
    </function-decl>
    <function-decl name='weft_error_cause' mangled-name='weft_error_cause' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_error_cause@@WEFT_0.1'>
      <parameter type-id='da7f62b3'/>
      <return type-id='ecb271d2'/>
    </function-decl>
    <function-decl name='weft_error_cause_code' mangled-name='weft_error_cause_code' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_error_cause_code@@WEFT_0.1'>
      <parameter type-id='da7f62b3'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='weft_error_message' mangled-name='weft_error_message' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_error_message@@WEFT_0.1'>
      <parameter type-id='da7f62b3'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <class-decl name='weft_error' is-struct='yes' visibility='default' is-declaration-only='yes' id='6f44d1f2'/>
  </abi-instr>
  <abi-instr address-size='64' path='src/base/job.c' language='LANG_C11'>
    <typedef-decl name='weft_job' type-id='4cb62ca7' id='058cb6ba'/>
    <pointer-type-def type-id='058cb6ba' size-in-bits='64' id='5862023f'/>
    <function-decl name='weft_job_run' mangled-name='weft_job_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_job_run@@WEFT_0.1'>
      <parameter type-id='5862023f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <class-decl name='weft_job' is-struct='yes' visibility='default' is-declaration-only='yes' id='4cb62ca7'/>
  </abi-instr>
  <abi-instr address-size='64' path='src/base/names.c' language='LANG_C11'>
    <typedef-decl name='weft_notice_kind' type-id='3ff5601b' id='25b882ae'/>
    <function-decl name='weft_version' mangled-name='weft_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_version@@WEFT_0.1'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='weft_status_name' mangled-name='weft_status_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_status_name@@WEFT_0.1'>
      <parameter type-id='647ef825'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='weft_phase_name' mangled-name='weft_phase_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_phase_name@@WEFT_0.1'>
      <parameter type-id='12a0505e'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='weft_delivery_name' mangled-name='weft_delivery_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_delivery_name@@WEFT_0.1'>
      <parameter type-id='bd96515b'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='weft_notice_name' mangled-name='weft_notice_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_notice_name@@WEFT_0.1'>
      <parameter type-id='25b882ae'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/base/slice.c' language='LANG_C11'>
    <function-decl name='weft_str' mangled-name='weft_str' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_str@@WEFT_0.1'>
      <parameter type-id='80f4b756'/>
      <return type-id='1942631b'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/cache/cache.c' language='LANG_C11'>
    <typedef-decl name='weft_cache' type-id='23c7ab7e' id='bd6be927'/>
    <pointer-type-def type-id='bd6be927' size-in-bits='64' id='26ef66f4'/>
    <pointer-type-def type-id='26ef66f4' size-in-bits='64' id='28deef7a'/>
    <function-decl name='weft_cache_open' mangled-name='weft_cache_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cache_open@@WEFT_0.1'>
      <parameter type-id='1942631b'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='28deef7a'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_cache_retain' mangled-name='weft_cache_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cache_retain@@WEFT_0.1'>
      <parameter type-id='26ef66f4'/>
      <return type-id='26ef66f4'/>
    </function-decl>
    <function-decl name='weft_cache_release' mangled-name='weft_cache_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cache_release@@WEFT_0.1'>
      <parameter type-id='26ef66f4'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <class-decl name='weft_cache' is-struct='yes' visibility='default' is-declaration-only='yes' id='23c7ab7e'/>
  </abi-instr>
  <abi-instr address-size='64' path='src/cache/manage.c' language='LANG_C11'>
    <typedef-decl name='weft_cache_listing' type-id='c00c575d' id='94e74718'/>
    <typedef-decl name='weft_cache_statistic' type-id='3ff5601b' id='78bae532'/>
    <typedef-decl name='weft_cache_status' type-id='3ff5601b' id='f5dbf24a'/>
    <qualified-type-def type-id='94e74718' const='yes' id='8118d9a8'/>
    <pointer-type-def type-id='8118d9a8' size-in-bits='64' id='bc1e67a6'/>
    <pointer-type-def type-id='94e74718' size-in-bits='64' id='16a5d59d'/>
    <pointer-type-def type-id='16a5d59d' size-in-bits='64' id='5e0f6f15'/>
    <class-decl name='weft_cache_listing' is-struct='yes' visibility='default' is-declaration-only='yes' id='c00c575d'/>
    <function-decl name='weft_cache_count' mangled-name='weft_cache_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cache_count@@WEFT_0.1'>
      <parameter type-id='26ef66f4'/>
      <parameter type-id='78bae532'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='weft_cache_flush' mangled-name='weft_cache_flush' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cache_flush@@WEFT_0.1'>
      <parameter type-id='26ef66f4'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_cache_remove' mangled-name='weft_cache_remove' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cache_remove@@WEFT_0.1'>
      <parameter type-id='26ef66f4'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_cache_evict_all' mangled-name='weft_cache_evict_all' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cache_evict_all@@WEFT_0.1'>
      <parameter type-id='26ef66f4'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_cache_list' mangled-name='weft_cache_list' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cache_list@@WEFT_0.1'>
      <parameter type-id='26ef66f4'/>
      <parameter type-id='5e0f6f15'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_cache_listing_urls' mangled-name='weft_cache_listing_urls' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cache_listing_urls@@WEFT_0.1'>
      <parameter type-id='bc1e67a6'/>
      <parameter type-id='78c01427'/>
      <return type-id='34d41153'/>
    </function-decl>
    <function-decl name='weft_cache_listing_release' mangled-name='weft_cache_listing_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cache_listing_release@@WEFT_0.1'>
      <parameter type-id='16a5d59d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_response_cache_status' mangled-name='weft_response_cache_status' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_cache_status@@WEFT_0.1'>
      <parameter type-id='b104ecee'/>
      <return type-id='f5dbf24a'/>
    </function-decl>
    <function-decl name='weft_response_cache_reason' mangled-name='weft_response_cache_reason' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_cache_reason@@WEFT_0.1'>
      <parameter type-id='b104ecee'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='weft_cache_status_name' mangled-name='weft_cache_status_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cache_status_name@@WEFT_0.1'>
      <parameter type-id='f5dbf24a'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/call/notice.c' language='LANG_C11'>
    <typedef-decl name='weft_call' type-id='24154084' id='a72d93a3'/>
    <typedef-decl name='weft_notice' type-id='c6ccb370' id='32b5515b'/>
    <typedef-decl name='weft_request' type-id='361c213d' id='471eab0c'/>
    <typedef-decl name='weft_response' type-id='ee10d763' id='f9117e20'/>
    <qualified-type-def type-id='32b5515b' const='yes' id='ae6cbc0b'/>
    <pointer-type-def type-id='ae6cbc0b' size-in-bits='64' id='b62c27f3'/>
    <pointer-type-def type-id='a72d93a3' size-in-bits='64' id='a0c4b5a2'/>
    <pointer-type-def type-id='32b5515b' size-in-bits='64' id='4647e5b6'/>
    <pointer-type-def type-id='471eab0c' size-in-bits='64' id='3e52effd'/>
    <pointer-type-def type-id='f9117e20' size-in-bits='64' id='6bca7163'/>
    <class-decl name='weft_call' is-struct='yes' visibility='default' is-declaration-only='yes' id='24154084'/>
    <class-decl name='weft_request' is-struct='yes' visibility='default' is-declaration-only='yes' id='361c213d'/>
    <class-decl name='weft_response' is-struct='yes' visibility='default' is-declaration-only='yes' id='ee10d763'/>
    <class-decl name='weft_notice' is-struct='yes' visibility='default' is-declaration-only='yes' id='c6ccb370'/>
    <function-decl name='weft_notice_retain' mangled-name='weft_notice_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_notice_retain@@WEFT_0.1'>
      <parameter type-id='4647e5b6'/>
      <return type-id='4647e5b6'/>
    </function-decl>
    <function-decl name='weft_notice_release' mangled-name='weft_notice_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_notice_release@@WEFT_0.1'>
      <parameter type-id='4647e5b6'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_notice_kind_of' mangled-name='weft_notice_kind_of' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_notice_kind_of@@WEFT_0.1'>
      <parameter type-id='b62c27f3'/>
      <return type-id='25b882ae'/>
    </function-decl>
    <function-decl name='weft_notice_call' mangled-name='weft_notice_call' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_notice_call@@WEFT_0.1'>
      <parameter type-id='b62c27f3'/>
      <return type-id='a0c4b5a2'/>
    </function-decl>
    <function-decl name='weft_notice_time' mangled-name='weft_notice_time' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_notice_time@@WEFT_0.1'>
      <parameter type-id='b62c27f3'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='weft_notice_value' mangled-name='weft_notice_value' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_notice_value@@WEFT_0.1'>
      <parameter type-id='b62c27f3'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='weft_notice_text' mangled-name='weft_notice_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_notice_text@@WEFT_0.1'>
      <parameter type-id='b62c27f3'/>
      <return type-id='1942631b'/>
    </function-decl>
    <function-decl name='weft_notice_request' mangled-name='weft_notice_request' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_notice_request@@WEFT_0.1'>
      <parameter type-id='b62c27f3'/>
      <return type-id='3e52effd'/>
    </function-decl>
    <function-decl name='weft_notice_response' mangled-name='weft_notice_response' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_notice_response@@WEFT_0.1'>
      <parameter type-id='b62c27f3'/>
      <return type-id='6bca7163'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/call/queue.c' language='LANG_C11'>
    <class-decl name='weft_event' size-in-bits='192' is-struct='yes' visibility='default' id='657d0d9c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='tag' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='handle' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='kind' type-id='269f2c7c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__uint32_t' type-id='f0981eec' id='62f1140c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <typedef-decl name='weft_event' type-id='657d0d9c' id='b2174d61'/>
    <typedef-decl name='weft_event_kind' type-id='3ff5601b' id='269f2c7c'/>
    <typedef-decl name='weft_queue' type-id='f8b63d0b' id='9e217cb2'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eec'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <pointer-type-def type-id='b2174d61' size-in-bits='64' id='31e81bfa'/>
    <pointer-type-def type-id='9e217cb2' size-in-bits='64' id='5adfe3fb'/>
    <function-decl name='weft_event_release' mangled-name='weft_event_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_event_release@@WEFT_0.1'>
      <parameter type-id='31e81bfa'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_queue_retain' mangled-name='weft_queue_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_queue_retain@@WEFT_0.1'>
      <parameter type-id='5adfe3fb'/>
      <return type-id='5adfe3fb'/>
    </function-decl>
    <function-decl name='weft_queue_release' mangled-name='weft_queue_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_queue_release@@WEFT_0.1'>
      <parameter type-id='5adfe3fb'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_queue_poll' mangled-name='weft_queue_poll' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_queue_poll@@WEFT_0.1'>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='31e81bfa'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9da381c4'/>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='weft_queue_fd' mangled-name='weft_queue_fd' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_queue_fd@@WEFT_0.1'>
      <parameter type-id='5adfe3fb'/>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='weft_queue_post' mangled-name='weft_queue_post' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_queue_post@@WEFT_0.1'>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='647ef825'/>
    </function-decl>
    <class-decl name='weft_queue' is-struct='yes' visibility='default' is-declaration-only='yes' id='f8b63d0b'/>
  </abi-instr>
  <abi-instr address-size='64' path='src/chain/call.c' language='LANG_C11'>
    <function-decl name='weft_call_retain' mangled-name='weft_call_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_call_retain@@WEFT_0.1'>
      <parameter type-id='a0c4b5a2'/>
      <return type-id='a0c4b5a2'/>
    </function-decl>
    <function-decl name='weft_call_release' mangled-name='weft_call_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_call_release@@WEFT_0.1'>
      <parameter type-id='a0c4b5a2'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/chain/interceptor.c' language='LANG_C11'>
    <typedef-decl name='weft_chain' type-id='beae988d' id='60747958'/>
    <qualified-type-def type-id='60747958' const='yes' id='6b33ec08'/>
    <pointer-type-def type-id='6b33ec08' size-in-bits='64' id='e4bcb986'/>
    <pointer-type-def type-id='a0c4b5a2' size-in-bits='64' id='9da9c518'/>
    <pointer-type-def type-id='60747958' size-in-bits='64' id='9cff1bbd'/>
    <class-decl name='weft_chain' is-struct='yes' visibility='default' is-declaration-only='yes' id='beae988d'/>
    <function-decl name='weft_chain_retain' mangled-name='weft_chain_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_chain_retain@@WEFT_0.1'>
      <parameter type-id='9cff1bbd'/>
      <return type-id='9cff1bbd'/>
    </function-decl>
    <function-decl name='weft_chain_release' mangled-name='weft_chain_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_chain_release@@WEFT_0.1'>
      <parameter type-id='9cff1bbd'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_chain_request' mangled-name='weft_chain_request' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_chain_request@@WEFT_0.1'>
      <parameter type-id='e4bcb986'/>
      <return type-id='3e52effd'/>
    </function-decl>
    <function-decl name='weft_chain_call' mangled-name='weft_chain_call' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_chain_call@@WEFT_0.1'>
      <parameter type-id='e4bcb986'/>
      <return type-id='a0c4b5a2'/>
    </function-decl>
    <function-decl name='weft_chain_route' mangled-name='weft_chain_route' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_chain_route@@WEFT_0.1'>
      <parameter type-id='e4bcb986'/>
      <return type-id='6332fa71'/>
    </function-decl>
    <function-decl name='weft_chain_proceed' mangled-name='weft_chain_proceed' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_chain_proceed@@WEFT_0.1'>
      <parameter type-id='9cff1bbd'/>
      <parameter type-id='3e52effd'/>
      <parameter type-id='9da9c518'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_chain_forward' mangled-name='weft_chain_forward' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_chain_forward@@WEFT_0.1'>
      <parameter type-id='9cff1bbd'/>
      <parameter type-id='3e52effd'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_chain_finish' mangled-name='weft_chain_finish' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_chain_finish@@WEFT_0.1'>
      <parameter type-id='9cff1bbd'/>
      <parameter type-id='6bca7163'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_chain_fail' mangled-name='weft_chain_fail' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_chain_fail@@WEFT_0.1'>
      <parameter type-id='9cff1bbd'/>
      <parameter type-id='d1fc1820'/>
      <return type-id='647ef825'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/client/cache_options.c' language='LANG_C11'>
    <function-decl name='weft_client_builder_set_cache' mangled-name='weft_client_builder_set_cache' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_cache@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='26ef66f4'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_request_builder_set_cache_partition' mangled-name='weft_request_builder_set_cache_partition' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_builder_set_cache_partition@@WEFT_0.1'>
      <parameter type-id='3ad69151'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_request_builder_set_cache_url' mangled-name='weft_request_builder_set_cache_url' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_builder_set_cache_url@@WEFT_0.1'>
      <parameter type-id='3ad69151'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/client/call.c' language='LANG_C11'>
    <class-decl name='weft_attempt' size-in-bits='960' is-struct='yes' visibility='default' id='45bd10ed'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='url' type-id='4b70ad2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='connection_id' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='reason' type-id='9e15dbc1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='acquisition' type-id='8396b3de' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='status' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='failure' type-id='647ef825' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='start' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='dns_start' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='dns_end' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='connect_start' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='tls_start' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='tls_end' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='connect_end' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='request_start' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='request_end' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='response_start' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='response_end' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_acquisition' type-id='3ff5601b' id='8396b3de'/>
    <typedef-decl name='weft_attempt' type-id='45bd10ed' id='461050a0'/>
    <typedef-decl name='weft_attempt_reason' type-id='3ff5601b' id='9e15dbc1'/>
    <typedef-decl name='weft_client' type-id='f37efab3' id='76f25704'/>
    <qualified-type-def type-id='a72d93a3' const='yes' id='16ce5f73'/>
    <pointer-type-def type-id='16ce5f73' size-in-bits='64' id='3fe0191b'/>
    <pointer-type-def type-id='9c313c2d' size-in-bits='64' id='5d6479ae'/>
    <pointer-type-def type-id='461050a0' size-in-bits='64' id='b882e8fd'/>
    <pointer-type-def type-id='76f25704' size-in-bits='64' id='c3afd0e3'/>
    <function-decl name='weft_call_new' mangled-name='weft_call_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_call_new@@WEFT_0.1'>
      <parameter type-id='c3afd0e3'/>
      <parameter type-id='3e52effd'/>
      <parameter type-id='9da9c518'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_call_clone' mangled-name='weft_call_clone' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_call_clone@@WEFT_0.1'>
      <parameter type-id='a0c4b5a2'/>
      <parameter type-id='9da9c518'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_call_cancel' mangled-name='weft_call_cancel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_call_cancel@@WEFT_0.1'>
      <parameter type-id='a0c4b5a2'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_call_canceled' mangled-name='weft_call_canceled' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_call_canceled@@WEFT_0.1'>
      <parameter type-id='a0c4b5a2'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='weft_call_request' mangled-name='weft_call_request' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_call_request@@WEFT_0.1'>
      <parameter type-id='3fe0191b'/>
      <return type-id='3e52effd'/>
    </function-decl>
    <function-decl name='weft_call_error' mangled-name='weft_call_error' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_call_error@@WEFT_0.1'>
      <parameter type-id='a0c4b5a2'/>
      <return type-id='d1fc1820'/>
    </function-decl>
    <function-decl name='weft_call_progress' mangled-name='weft_call_progress' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_call_progress@@WEFT_0.1'>
      <parameter type-id='a0c4b5a2'/>
      <parameter type-id='5d6479ae'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_call_attempt_count' mangled-name='weft_call_attempt_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_call_attempt_count@@WEFT_0.1'>
      <parameter type-id='a0c4b5a2'/>
      <return type-id='8f92235e'/>
    </function-decl>
    <function-decl name='weft_call_attempt' mangled-name='weft_call_attempt' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_call_attempt@@WEFT_0.1'>
      <parameter type-id='a0c4b5a2'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='b882e8fd'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_call_set_call_timeout' mangled-name='weft_call_set_call_timeout' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_call_set_call_timeout@@WEFT_0.1'>
      <parameter type-id='a0c4b5a2'/>
      <parameter type-id='8f92235e'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_call_set_connect_timeout' mangled-name='weft_call_set_connect_timeout' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_call_set_connect_timeout@@WEFT_0.1'>
      <parameter type-id='a0c4b5a2'/>
      <parameter type-id='8f92235e'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_call_set_read_timeout' mangled-name='weft_call_set_read_timeout' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_call_set_read_timeout@@WEFT_0.1'>
      <parameter type-id='a0c4b5a2'/>
      <parameter type-id='8f92235e'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_call_set_write_timeout' mangled-name='weft_call_set_write_timeout' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_call_set_write_timeout@@WEFT_0.1'>
      <parameter type-id='a0c4b5a2'/>
      <parameter type-id='8f92235e'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_call_set_follow_redirects' mangled-name='weft_call_set_follow_redirects' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_call_set_follow_redirects@@WEFT_0.1'>
      <parameter type-id='a0c4b5a2'/>
      <parameter type-id='c894953d'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_call_set_retry_on_failure' mangled-name='weft_call_set_retry_on_failure' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_call_set_retry_on_failure@@WEFT_0.1'>
      <parameter type-id='a0c4b5a2'/>
      <parameter type-id='c894953d'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_call_set_start_at_once' mangled-name='weft_call_set_start_at_once' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_call_set_start_at_once@@WEFT_0.1'>
      <parameter type-id='a0c4b5a2'/>
      <parameter type-id='c894953d'/>
      <return type-id='647ef825'/>
    </function-decl>
    <class-decl name='weft_client' is-struct='yes' visibility='default' is-declaration-only='yes' id='f37efab3'/>
  </abi-instr>
  <abi-instr address-size='64' path='src/client/client.c' language='LANG_C11'>
    <typedef-decl name='weft_client_builder' type-id='86a49823' id='2f3a00b4'/>
    <typedef-decl name='weft_producer_fn' type-id='a2d36efa' id='9d86b15a'/>
    <qualified-type-def type-id='76f25704' const='yes' id='e166f034'/>
    <pointer-type-def type-id='e166f034' size-in-bits='64' id='f30bff3a'/>
    <pointer-type-def type-id='c3afd0e3' size-in-bits='64' id='d6c5ac6b'/>
    <pointer-type-def type-id='2f3a00b4' size-in-bits='64' id='0298da63'/>
    <pointer-type-def type-id='9d86b15a' size-in-bits='64' id='0266d733'/>
    <pointer-type-def type-id='5adfe3fb' size-in-bits='64' id='df73a203'/>
    <pointer-type-def type-id='68f29a37' size-in-bits='64' id='52e89ba7'/>
    <class-decl name='weft_pool' is-struct='yes' visibility='default' is-declaration-only='yes' id='a82d813a'/>
    <class-decl name='weft_sink' is-struct='yes' visibility='default' is-declaration-only='yes' id='fc2c443f'/>
    <function-decl name='weft_client_retain' mangled-name='weft_client_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_retain@@WEFT_0.1'>
      <parameter type-id='c3afd0e3'/>
      <return type-id='c3afd0e3'/>
    </function-decl>
    <function-decl name='weft_client_release' mangled-name='weft_client_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_release@@WEFT_0.1'>
      <parameter type-id='c3afd0e3'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_new' mangled-name='weft_client_builder_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_new@@WEFT_0.1'>
      <parameter type-id='c3afd0e3'/>
      <return type-id='0298da63'/>
    </function-decl>
    <function-decl name='weft_client_builder_release' mangled-name='weft_client_builder_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_release@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_build' mangled-name='weft_client_builder_build' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_build@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='d6c5ac6b'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_client_new' mangled-name='weft_client_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_new@@WEFT_0.1'>
      <parameter type-id='d6c5ac6b'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_client_pool' mangled-name='weft_client_pool' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_pool@@WEFT_0.1'>
      <parameter type-id='f30bff3a'/>
      <return type-id='da2ac178'/>
    </function-decl>
    <function-decl name='weft_client_preconnect' mangled-name='weft_client_preconnect' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_preconnect@@WEFT_0.1'>
      <parameter type-id='c3afd0e3'/>
      <parameter type-id='4b70ad2d'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_queue_new' mangled-name='weft_queue_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_queue_new@@WEFT_0.1'>
      <parameter type-id='c3afd0e3'/>
      <parameter type-id='df73a203'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_body_new_pipe' mangled-name='weft_body_new_pipe' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_body_new_pipe@@WEFT_0.1'>
      <parameter type-id='c3afd0e3'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='daa25794'/>
      <parameter type-id='52e89ba7'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_body_new_producer' mangled-name='weft_body_new_producer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_body_new_producer@@WEFT_0.1'>
      <parameter type-id='c3afd0e3'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='0266d733'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='d218d91b'/>
      <parameter type-id='daa25794'/>
      <return type-id='647ef825'/>
    </function-decl>
    <class-decl name='weft_client_builder' is-struct='yes' visibility='default' is-declaration-only='yes' id='86a49823'/>
    <function-type size-in-bits='64' id='a2d36efa'>
      <parameter type-id='68f29a37'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='src/client/cookie_options.c' language='LANG_C11'>
    <class-decl name='weft_cookie_jar' is-struct='yes' visibility='default' is-declaration-only='yes' id='de4f2ce0'/>
    <class-decl name='weft_prompt' is-struct='yes' visibility='default' is-declaration-only='yes' id='f7475152'/>
    <function-decl name='weft_client_builder_set_cookie_jar' mangled-name='weft_client_builder_set_cookie_jar' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_cookie_jar@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='52c720b6'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_cookie_hook' mangled-name='weft_client_builder_set_cookie_hook' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_cookie_hook@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='fddb008f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='d218d91b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_queue_cookie_hook' mangled-name='weft_client_builder_set_queue_cookie_hook' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_queue_cookie_hook@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='840b60e9'>
      <parameter type-id='b19ad3a0'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='src/client/dispatcher_options.c' language='LANG_C11'>
    <typedef-decl name='weft_dispatcher' type-id='79029d31' id='aa80b022'/>
    <typedef-decl name='weft_executor_fn' type-id='e45c5178' id='65cbda23'/>
    <typedef-decl name='weft_idle_fn' type-id='c5c76c9c' id='5fe208e6'/>
    <pointer-type-def type-id='aa80b022' size-in-bits='64' id='94bbbcd9'/>
    <pointer-type-def type-id='65cbda23' size-in-bits='64' id='3f4de34c'/>
    <pointer-type-def type-id='5fe208e6' size-in-bits='64' id='841fc253'/>
    <class-decl name='weft_dispatcher' is-struct='yes' visibility='default' is-declaration-only='yes' id='79029d31'/>
    <function-decl name='weft_client_dispatcher' mangled-name='weft_client_dispatcher' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_dispatcher@@WEFT_0.1'>
      <parameter type-id='f30bff3a'/>
      <return type-id='94bbbcd9'/>
    </function-decl>
    <function-decl name='weft_dispatcher_set_max_calls' mangled-name='weft_dispatcher_set_max_calls' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_dispatcher_set_max_calls@@WEFT_0.1'>
      <parameter type-id='94bbbcd9'/>
      <parameter type-id='8f92235e'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_dispatcher_set_max_calls_per_host' mangled-name='weft_dispatcher_set_max_calls_per_host' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_dispatcher_set_max_calls_per_host@@WEFT_0.1'>
      <parameter type-id='94bbbcd9'/>
      <parameter type-id='8f92235e'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_dispatcher_set_max_queued_calls' mangled-name='weft_dispatcher_set_max_queued_calls' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_dispatcher_set_max_queued_calls@@WEFT_0.1'>
      <parameter type-id='94bbbcd9'/>
      <parameter type-id='8f92235e'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_dispatcher_queued_calls' mangled-name='weft_dispatcher_queued_calls' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_dispatcher_queued_calls@@WEFT_0.1'>
      <parameter type-id='94bbbcd9'/>
      <return type-id='8f92235e'/>
    </function-decl>
    <function-decl name='weft_dispatcher_running_calls' mangled-name='weft_dispatcher_running_calls' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_dispatcher_running_calls@@WEFT_0.1'>
      <parameter type-id='94bbbcd9'/>
      <return type-id='8f92235e'/>
    </function-decl>
    <function-decl name='weft_dispatcher_cancel_all' mangled-name='weft_dispatcher_cancel_all' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_dispatcher_cancel_all@@WEFT_0.1'>
      <parameter type-id='94bbbcd9'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_dispatcher_set_idle_hook' mangled-name='weft_dispatcher_set_idle_hook' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_dispatcher_set_idle_hook@@WEFT_0.1'>
      <parameter type-id='94bbbcd9'/>
      <parameter type-id='841fc253'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='d218d91b'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_dispatcher_set_queue_idle_hook' mangled-name='weft_dispatcher_set_queue_idle_hook' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_dispatcher_set_queue_idle_hook@@WEFT_0.1'>
      <parameter type-id='94bbbcd9'/>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_dispatcher_set_executor' mangled-name='weft_dispatcher_set_executor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_dispatcher_set_executor@@WEFT_0.1'>
      <parameter type-id='94bbbcd9'/>
      <parameter type-id='3f4de34c'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='d218d91b'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-type size-in-bits='64' id='e45c5178'>
      <parameter type-id='5862023f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='src/client/network_options.c' language='LANG_C11'>
    <typedef-decl name='weft_ip_version' type-id='3ff5601b' id='6172cea1'/>
    <typedef-decl name='weft_prompt_fn' type-id='840b60e9' id='23c229be'/>
    <pointer-type-def type-id='23c229be' size-in-bits='64' id='fddb008f'/>
    <class-decl name='weft_prompt' is-struct='yes' visibility='default' is-declaration-only='yes' id='f7475153'/>
    <function-decl name='weft_client_builder_add_dns_override' mangled-name='weft_client_builder_add_dns_override' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_add_dns_override@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='149c6638'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_resolver' mangled-name='weft_client_builder_set_resolver' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_resolver@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='fddb008f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='d218d91b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_proxy_selector' mangled-name='weft_client_builder_set_proxy_selector' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_proxy_selector@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='fddb008f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='d218d91b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_proxy_authenticator' mangled-name='weft_client_builder_set_proxy_authenticator' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_proxy_authenticator@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='fddb008f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='d218d91b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_queue_resolver' mangled-name='weft_client_builder_set_queue_resolver' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_queue_resolver@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_queue_proxy_selector' mangled-name='weft_client_builder_set_queue_proxy_selector' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_queue_proxy_selector@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_queue_proxy_authenticator' mangled-name='weft_client_builder_set_queue_proxy_authenticator' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_queue_proxy_authenticator@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_ip_version' mangled-name='weft_client_builder_set_ip_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_ip_version@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='6172cea1'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_fast_fallback' mangled-name='weft_client_builder_set_fast_fallback' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_fast_fallback@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='c894953d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_interface' mangled-name='weft_client_builder_set_interface' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_interface@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_unix_socket' mangled-name='weft_client_builder_set_unix_socket' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_unix_socket@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_proxy' mangled-name='weft_client_builder_set_proxy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_proxy@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_no_proxy' mangled-name='weft_client_builder_set_no_proxy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_no_proxy@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_proxy_credentials' mangled-name='weft_client_builder_set_proxy_credentials' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_proxy_credentials@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_allow_cleartext' mangled-name='weft_client_builder_set_allow_cleartext' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_allow_cleartext@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='c894953d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_public_only' mangled-name='weft_client_builder_set_public_only' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_public_only@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='c894953d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_add_allowed_addresses' mangled-name='weft_client_builder_add_allowed_addresses' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_add_allowed_addresses@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/client/options.c' language='LANG_C11'>
    <typedef-decl name='weft_interceptor_fn' type-id='4fd2d8c4' id='2efc10f7'/>
    <typedef-decl name='weft_listener_fn' type-id='524c815f' id='cd2be160'/>
    <typedef-decl name='weft_protocol_choice' type-id='3ff5601b' id='59c40b43'/>
    <pointer-type-def type-id='2efc10f7' size-in-bits='64' id='1958c832'/>
    <pointer-type-def type-id='cd2be160' size-in-bits='64' id='81038249'/>
    <class-decl name='weft_chain' is-struct='yes' visibility='default' is-declaration-only='yes' id='beae988e'/>
    <class-decl name='weft_notice' is-struct='yes' visibility='default' is-declaration-only='yes' id='c6ccb371'/>
    <class-decl name='weft_prompt' is-struct='yes' visibility='default' is-declaration-only='yes' id='f7475154'/>
    <function-decl name='weft_client_builder_set_call_timeout' mangled-name='weft_client_builder_set_call_timeout' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_call_timeout@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='8f92235e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_connect_timeout' mangled-name='weft_client_builder_set_connect_timeout' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_connect_timeout@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='8f92235e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_read_timeout' mangled-name='weft_client_builder_set_read_timeout' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_read_timeout@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='8f92235e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_write_timeout' mangled-name='weft_client_builder_set_write_timeout' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_write_timeout@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='8f92235e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_follow_redirects' mangled-name='weft_client_builder_set_follow_redirects' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_follow_redirects@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='c894953d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_follow_insecure_redirects' mangled-name='weft_client_builder_set_follow_insecure_redirects' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_follow_insecure_redirects@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='c894953d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_max_follow_ups' mangled-name='weft_client_builder_set_max_follow_ups' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_max_follow_ups@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='8f92235e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_retry_on_failure' mangled-name='weft_client_builder_set_retry_on_failure' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_retry_on_failure@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='c894953d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_max_response_bytes' mangled-name='weft_client_builder_set_max_response_bytes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_max_response_bytes@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_ping_interval' mangled-name='weft_client_builder_set_ping_interval' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_ping_interval@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='8f92235e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_protocols' mangled-name='weft_client_builder_set_protocols' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_protocols@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='59c40b43'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_user_agent' mangled-name='weft_client_builder_set_user_agent' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_user_agent@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_add_basic_credentials' mangled-name='weft_client_builder_add_basic_credentials' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_add_basic_credentials@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_add_bearer_token' mangled-name='weft_client_builder_add_bearer_token' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_add_bearer_token@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_add_interceptor' mangled-name='weft_client_builder_add_interceptor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_add_interceptor@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1958c832'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='d218d91b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_add_network_interceptor' mangled-name='weft_client_builder_add_network_interceptor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_add_network_interceptor@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1958c832'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='d218d91b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_add_queue_interceptor' mangled-name='weft_client_builder_add_queue_interceptor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_add_queue_interceptor@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_add_queue_network_interceptor' mangled-name='weft_client_builder_add_queue_network_interceptor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_add_queue_network_interceptor@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_authenticator' mangled-name='weft_client_builder_set_authenticator' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_authenticator@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='fddb008f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='d218d91b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_queue_authenticator' mangled-name='weft_client_builder_set_queue_authenticator' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_queue_authenticator@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_add_listener' mangled-name='weft_client_builder_add_listener' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_add_listener@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='81038249'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='d218d91b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_add_queue_listener' mangled-name='weft_client_builder_add_queue_listener' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_add_queue_listener@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='4fd2d8c4'>
      <parameter type-id='9cff1bbd'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='524c815f'>
      <parameter type-id='4647e5b6'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='src/client/start.c' language='LANG_C11'>
    <typedef-decl name='weft_callback_fn' type-id='e0f6a86d' id='ca94fe29'/>
    <pointer-type-def type-id='ca94fe29' size-in-bits='64' id='dec67842'/>
    <function-decl name='weft_call_execute' mangled-name='weft_call_execute' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_call_execute@@WEFT_0.1'>
      <parameter type-id='a0c4b5a2'/>
      <parameter type-id='f8b055eb'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_client_get' mangled-name='weft_client_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_get@@WEFT_0.1'>
      <parameter type-id='c3afd0e3'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='f8b055eb'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_call_enqueue' mangled-name='weft_call_enqueue' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_call_enqueue@@WEFT_0.1'>
      <parameter type-id='a0c4b5a2'/>
      <parameter type-id='dec67842'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_call_submit' mangled-name='weft_call_submit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_call_submit@@WEFT_0.1'>
      <parameter type-id='a0c4b5a2'/>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-type size-in-bits='64' id='e0f6a86d'>
      <parameter type-id='a0c4b5a2'/>
      <parameter type-id='6bca7163'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='src/client/tls_options.c' language='LANG_C11'>
    <function-decl name='weft_client_builder_set_ca_file' mangled-name='weft_client_builder_set_ca_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_ca_file@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_ca_directory' mangled-name='weft_client_builder_set_ca_directory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_ca_directory@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_ca_pem' mangled-name='weft_client_builder_set_ca_pem' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_ca_pem@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_keep_system_cas' mangled-name='weft_client_builder_set_keep_system_cas' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_keep_system_cas@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='c894953d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_proxy_ca_file' mangled-name='weft_client_builder_set_proxy_ca_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_proxy_ca_file@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_insecure_skip_verify' mangled-name='weft_client_builder_set_insecure_skip_verify' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_insecure_skip_verify@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='c894953d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_client_certificate_file' mangled-name='weft_client_builder_set_client_certificate_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_client_certificate_file@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_client_certificate_pem' mangled-name='weft_client_builder_set_client_certificate_pem' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_client_certificate_pem@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_add_pin' mangled-name='weft_client_builder_add_pin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_add_pin@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_add_pin_file' mangled-name='weft_client_builder_add_pin_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_add_pin_file@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_tls_versions' mangled-name='weft_client_builder_set_tls_versions' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_tls_versions@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='072dd607'/>
      <parameter type-id='072dd607'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_tls_ciphers' mangled-name='weft_client_builder_set_tls_ciphers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_tls_ciphers@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_tls_resumption' mangled-name='weft_client_builder_set_tls_resumption' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_tls_resumption@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='c894953d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_client_builder_set_key_log_file' mangled-name='weft_client_builder_set_key_log_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_client_builder_set_key_log_file@@WEFT_0.1'>
      <parameter type-id='0298da63'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/connection/pool.c' language='LANG_C11'>
    <typedef-decl name='weft_pool' type-id='a82d813b' id='83f09521'/>
    <pointer-type-def type-id='83f09521' size-in-bits='64' id='da2ac178'/>
    <class-decl name='weft_pool' is-struct='yes' visibility='default' is-declaration-only='yes' id='a82d813b'/>
    <function-decl name='weft_pool_set_max_idle_connections' mangled-name='weft_pool_set_max_idle_connections' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_pool_set_max_idle_connections@@WEFT_0.1'>
      <parameter type-id='da2ac178'/>
      <parameter type-id='8f92235e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_pool_set_keep_alive' mangled-name='weft_pool_set_keep_alive' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_pool_set_keep_alive@@WEFT_0.1'>
      <parameter type-id='da2ac178'/>
      <parameter type-id='8f92235e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_pool_set_max_age' mangled-name='weft_pool_set_max_age' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_pool_set_max_age@@WEFT_0.1'>
      <parameter type-id='da2ac178'/>
      <parameter type-id='8f92235e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_pool_set_max_connections_per_host' mangled-name='weft_pool_set_max_connections_per_host' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_pool_set_max_connections_per_host@@WEFT_0.1'>
      <parameter type-id='da2ac178'/>
      <parameter type-id='8f92235e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_pool_connections' mangled-name='weft_pool_connections' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_pool_connections@@WEFT_0.1'>
      <parameter type-id='da2ac178'/>
      <return type-id='8f92235e'/>
    </function-decl>
    <function-decl name='weft_pool_idle_connections' mangled-name='weft_pool_idle_connections' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_pool_idle_connections@@WEFT_0.1'>
      <parameter type-id='da2ac178'/>
      <return type-id='8f92235e'/>
    </function-decl>
    <function-decl name='weft_pool_evict_all' mangled-name='weft_pool_evict_all' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_pool_evict_all@@WEFT_0.1'>
      <parameter type-id='da2ac178'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/body.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <typedef-decl name='weft_body' type-id='e6029000' id='787ec2fb'/>
    <typedef-decl name='weft_destroy_fn' type-id='c5c76c9c' id='48f39620'/>
    <typedef-decl name='weft_source' type-id='7d2b9aa1' id='01f9aea6'/>
    <qualified-type-def type-id='787ec2fb' const='yes' id='4308feeb'/>
    <pointer-type-def type-id='4308feeb' size-in-bits='64' id='482909d3'/>
    <pointer-type-def type-id='787ec2fb' size-in-bits='64' id='81be56b6'/>
    <pointer-type-def type-id='81be56b6' size-in-bits='64' id='daa25794'/>
    <pointer-type-def type-id='48f39620' size-in-bits='64' id='d218d91b'/>
    <pointer-type-def type-id='01f9aea6' size-in-bits='64' id='80b75e39'/>
    <pointer-type-def type-id='80b75e39' size-in-bits='64' id='b3a917e9'/>
    <function-decl name='weft_body_retain' mangled-name='weft_body_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_body_retain@@WEFT_0.1'>
      <parameter type-id='81be56b6'/>
      <return type-id='81be56b6'/>
    </function-decl>
    <function-decl name='weft_body_release' mangled-name='weft_body_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_body_release@@WEFT_0.1'>
      <parameter type-id='81be56b6'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_body_media_type' mangled-name='weft_body_media_type' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_body_media_type@@WEFT_0.1'>
      <parameter type-id='482909d3'/>
      <return type-id='1942631b'/>
    </function-decl>
    <function-decl name='weft_body_length' mangled-name='weft_body_length' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_body_length@@WEFT_0.1'>
      <parameter type-id='482909d3'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='weft_body_one_shot' mangled-name='weft_body_one_shot' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_body_one_shot@@WEFT_0.1'>
      <parameter type-id='482909d3'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='weft_body_open' mangled-name='weft_body_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_body_open@@WEFT_0.1'>
      <parameter type-id='81be56b6'/>
      <parameter type-id='b3a917e9'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_body_new_bytes' mangled-name='weft_body_new_bytes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_body_new_bytes@@WEFT_0.1'>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='daa25794'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_body_new_borrowed' mangled-name='weft_body_new_borrowed' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_body_new_borrowed@@WEFT_0.1'>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='d218d91b'/>
      <parameter type-id='daa25794'/>
      <return type-id='647ef825'/>
    </function-decl>
    <class-decl name='weft_body' is-struct='yes' visibility='default' is-declaration-only='yes' id='e6029000'/>
    <class-decl name='weft_source' is-struct='yes' visibility='default' is-declaration-only='yes' id='7d2b9aa1'/>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/body/file.c' language='LANG_C11'>
    <function-decl name='weft_body_new_file' mangled-name='weft_body_new_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_body_new_file@@WEFT_0.1'>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='daa25794'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_body_new_descriptor' mangled-name='weft_body_new_descriptor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_body_new_descriptor@@WEFT_0.1'>
      <parameter type-id='1942631b'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='daa25794'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/body/form.c' language='LANG_C11'>
    <class-decl name='weft_form_field' size-in-bits='320' is-struct='yes' visibility='default' id='904a3b79'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='1942631b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='value' type-id='1942631b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_form_field' type-id='904a3b79' id='ab5d820e'/>
    <qualified-type-def type-id='ab5d820e' const='yes' id='a50ab09e'/>
    <pointer-type-def type-id='a50ab09e' size-in-bits='64' id='83d42b5c'/>
    <function-decl name='weft_body_new_form' mangled-name='weft_body_new_form' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_body_new_form@@WEFT_0.1'>
      <parameter type-id='83d42b5c'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='daa25794'/>
      <return type-id='647ef825'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/body/gzip.c' language='LANG_C11'>
    <class-decl name='weft_request' is-struct='yes' visibility='default' is-declaration-only='yes' id='361c213e'/>
    <function-decl name='weft_request_new_gzipped' mangled-name='weft_request_new_gzipped' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_new_gzipped@@WEFT_0.1'>
      <parameter type-id='3e52effd'/>
      <parameter type-id='f38f8f75'/>
      <return type-id='647ef825'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/body/multipart_builder.c' language='LANG_C11'>
    <typedef-decl name='weft_multipart_builder' type-id='9fac63d0' id='84883705'/>
    <pointer-type-def type-id='84883705' size-in-bits='64' id='cde47bf6'/>
    <class-decl name='weft_multipart_builder' is-struct='yes' visibility='default' is-declaration-only='yes' id='9fac63d0'/>
    <function-decl name='weft_multipart_builder_new' mangled-name='weft_multipart_builder_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_multipart_builder_new@@WEFT_0.1'>
      <parameter type-id='1942631b'/>
      <return type-id='cde47bf6'/>
    </function-decl>
    <function-decl name='weft_multipart_builder_release' mangled-name='weft_multipart_builder_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_multipart_builder_release@@WEFT_0.1'>
      <parameter type-id='cde47bf6'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_multipart_builder_set_boundary' mangled-name='weft_multipart_builder_set_boundary' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_multipart_builder_set_boundary@@WEFT_0.1'>
      <parameter type-id='cde47bf6'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_multipart_builder_add_file' mangled-name='weft_multipart_builder_add_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_multipart_builder_add_file@@WEFT_0.1'>
      <parameter type-id='cde47bf6'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='81be56b6'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_multipart_builder_add_field' mangled-name='weft_multipart_builder_add_field' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_multipart_builder_add_field@@WEFT_0.1'>
      <parameter type-id='cde47bf6'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_multipart_builder_add_part' mangled-name='weft_multipart_builder_add_part' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_multipart_builder_add_part@@WEFT_0.1'>
      <parameter type-id='cde47bf6'/>
      <parameter type-id='54e3c8c8'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='81be56b6'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_multipart_builder_build' mangled-name='weft_multipart_builder_build' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_multipart_builder_build@@WEFT_0.1'>
      <parameter type-id='cde47bf6'/>
      <parameter type-id='daa25794'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/body/multipart_reader.c' language='LANG_C11'>
    <typedef-decl name='weft_multipart_reader' type-id='00b06186' id='3f621085'/>
    <qualified-type-def type-id='3f621085' const='yes' id='caa80915'/>
    <pointer-type-def type-id='caa80915' size-in-bits='64' id='45868e2d'/>
    <pointer-type-def type-id='3f621085' size-in-bits='64' id='825da63c'/>
    <pointer-type-def type-id='825da63c' size-in-bits='64' id='4f6c74a2'/>
    <class-decl name='weft_multipart_reader' is-struct='yes' visibility='default' is-declaration-only='yes' id='00b06186'/>
    <function-decl name='weft_multipart_reader_next' mangled-name='weft_multipart_reader_next' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_multipart_reader_next@@WEFT_0.1'>
      <parameter type-id='825da63c'/>
      <parameter type-id='b3a917e9'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_multipart_reader_try_next' mangled-name='weft_multipart_reader_try_next' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_multipart_reader_try_next@@WEFT_0.1'>
      <parameter type-id='825da63c'/>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='b3a917e9'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_multipart_reader_headers' mangled-name='weft_multipart_reader_headers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_multipart_reader_headers@@WEFT_0.1'>
      <parameter type-id='45868e2d'/>
      <parameter type-id='78c01427'/>
      <return type-id='54e3c8c8'/>
    </function-decl>
    <function-decl name='weft_multipart_reader_new' mangled-name='weft_multipart_reader_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_multipart_reader_new@@WEFT_0.1'>
      <parameter type-id='80b75e39'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='4f6c74a2'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_multipart_reader_release' mangled-name='weft_multipart_reader_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_multipart_reader_release@@WEFT_0.1'>
      <parameter type-id='825da63c'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/body/save.c' language='LANG_C11'>
    <function-decl name='weft_source_new_saving' mangled-name='weft_source_new_saving' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_source_new_saving@@WEFT_0.1'>
      <parameter type-id='80b75e39'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='b3a917e9'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_source_save' mangled-name='weft_source_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_source_save@@WEFT_0.1'>
      <parameter type-id='80b75e39'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/cookie/file.c' language='LANG_C11'>
    <typedef-decl name='weft_cookie_jar' type-id='de4f2ce1' id='4593cc07'/>
    <pointer-type-def type-id='4593cc07' size-in-bits='64' id='52c720b6'/>
    <function-decl name='weft_cookie_jar_load' mangled-name='weft_cookie_jar_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cookie_jar_load@@WEFT_0.1'>
      <parameter type-id='52c720b6'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_cookie_jar_save' mangled-name='weft_cookie_jar_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cookie_jar_save@@WEFT_0.1'>
      <parameter type-id='52c720b6'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <class-decl name='weft_cookie_jar' is-struct='yes' visibility='default' is-declaration-only='yes' id='de4f2ce1'/>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/cookie/jar.c' language='LANG_C11'>
    <class-decl name='weft_cookie' size-in-bits='640' is-struct='yes' visibility='default' id='4ff16932'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='1942631b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='value' type-id='1942631b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='domain' type-id='1942631b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='path' type-id='1942631b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='expires_at' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='608'>
        <var-decl name='reserved' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_cookie' type-id='4ff16932' id='2c15a58d'/>
    <typedef-decl name='weft_cookie_list' type-id='b93a171f' id='576e7b22'/>
    <qualified-type-def type-id='2c15a58d' const='yes' id='4952ff5d'/>
    <pointer-type-def type-id='4952ff5d' size-in-bits='64' id='e4a82855'/>
    <qualified-type-def type-id='576e7b22' const='yes' id='56d0c832'/>
    <pointer-type-def type-id='56d0c832' size-in-bits='64' id='c2aafdc8'/>
    <pointer-type-def type-id='52c720b6' size-in-bits='64' id='eb785594'/>
    <pointer-type-def type-id='576e7b22' size-in-bits='64' id='b8960587'/>
    <pointer-type-def type-id='b8960587' size-in-bits='64' id='412aef57'/>
    <class-decl name='weft_cookie_list' is-struct='yes' visibility='default' is-declaration-only='yes' id='b93a171f'/>
    <function-decl name='weft_cookie_jar_new' mangled-name='weft_cookie_jar_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cookie_jar_new@@WEFT_0.1'>
      <parameter type-id='eb785594'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_cookie_jar_retain' mangled-name='weft_cookie_jar_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cookie_jar_retain@@WEFT_0.1'>
      <parameter type-id='52c720b6'/>
      <return type-id='52c720b6'/>
    </function-decl>
    <function-decl name='weft_cookie_jar_release' mangled-name='weft_cookie_jar_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cookie_jar_release@@WEFT_0.1'>
      <parameter type-id='52c720b6'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_cookie_jar_receive' mangled-name='weft_cookie_jar_receive' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cookie_jar_receive@@WEFT_0.1'>
      <parameter type-id='52c720b6'/>
      <parameter type-id='c9e3ceda'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_cookie_jar_set' mangled-name='weft_cookie_jar_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cookie_jar_set@@WEFT_0.1'>
      <parameter type-id='52c720b6'/>
      <parameter type-id='e4a82855'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_cookie_jar_remove' mangled-name='weft_cookie_jar_remove' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cookie_jar_remove@@WEFT_0.1'>
      <parameter type-id='52c720b6'/>
      <parameter type-id='e4a82855'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_cookie_jar_clear' mangled-name='weft_cookie_jar_clear' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cookie_jar_clear@@WEFT_0.1'>
      <parameter type-id='52c720b6'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_cookie_jar_list' mangled-name='weft_cookie_jar_list' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cookie_jar_list@@WEFT_0.1'>
      <parameter type-id='52c720b6'/>
      <parameter type-id='c9e3ceda'/>
      <parameter type-id='412aef57'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_cookie_list_items' mangled-name='weft_cookie_list_items' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cookie_list_items@@WEFT_0.1'>
      <parameter type-id='c2aafdc8'/>
      <parameter type-id='78c01427'/>
      <return type-id='e4a82855'/>
    </function-decl>
    <function-decl name='weft_cookie_list_release' mangled-name='weft_cookie_list_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cookie_list_release@@WEFT_0.1'>
      <parameter type-id='b8960587'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/one_shot.c' language='LANG_C11'>
    <function-decl name='weft_body_new_source' mangled-name='weft_body_new_source' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_body_new_source@@WEFT_0.1'>
      <parameter type-id='1942631b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='80b75e39'/>
      <parameter type-id='daa25794'/>
      <return type-id='647ef825'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/prompt.c' language='LANG_C11'>
    <typedef-decl name='weft_prompt' type-id='f7475155' id='27ec47f1'/>
    <typedef-decl name='weft_prompt_kind' type-id='3ff5601b' id='04d58f0c'/>
    <typedef-decl name='weft_url' type-id='685d075d' id='c42ecda4'/>
    <qualified-type-def type-id='27ec47f1' const='yes' id='3f1861c1'/>
    <pointer-type-def type-id='3f1861c1' size-in-bits='64' id='3e6224f1'/>
    <qualified-type-def type-id='1942631b' const='yes' id='0e94896b'/>
    <pointer-type-def type-id='0e94896b' size-in-bits='64' id='34d41153'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='27ec47f1' size-in-bits='64' id='b19ad3a0'/>
    <pointer-type-def type-id='c42ecda4' size-in-bits='64' id='4b70ad2d'/>
    <class-decl name='weft_prompt' is-struct='yes' visibility='default' is-declaration-only='yes' id='f7475155'/>
    <function-decl name='weft_prompt_retain' mangled-name='weft_prompt_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_prompt_retain@@WEFT_0.1'>
      <parameter type-id='b19ad3a0'/>
      <return type-id='b19ad3a0'/>
    </function-decl>
    <function-decl name='weft_prompt_release' mangled-name='weft_prompt_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_prompt_release@@WEFT_0.1'>
      <parameter type-id='b19ad3a0'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_prompt_kind_of' mangled-name='weft_prompt_kind_of' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_prompt_kind_of@@WEFT_0.1'>
      <parameter type-id='3e6224f1'/>
      <return type-id='04d58f0c'/>
    </function-decl>
    <function-decl name='weft_prompt_url' mangled-name='weft_prompt_url' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_prompt_url@@WEFT_0.1'>
      <parameter type-id='3e6224f1'/>
      <return type-id='4b70ad2d'/>
    </function-decl>
    <function-decl name='weft_prompt_response' mangled-name='weft_prompt_response' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_prompt_response@@WEFT_0.1'>
      <parameter type-id='3e6224f1'/>
      <return type-id='6bca7163'/>
    </function-decl>
    <function-decl name='weft_prompt_items' mangled-name='weft_prompt_items' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_prompt_items@@WEFT_0.1'>
      <parameter type-id='3e6224f1'/>
      <parameter type-id='78c01427'/>
      <return type-id='34d41153'/>
    </function-decl>
    <function-decl name='weft_prompt_answer' mangled-name='weft_prompt_answer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_prompt_answer@@WEFT_0.1'>
      <parameter type-id='b19ad3a0'/>
      <parameter type-id='34d41153'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_prompt_answer_request' mangled-name='weft_prompt_answer_request' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_prompt_answer_request@@WEFT_0.1'>
      <parameter type-id='b19ad3a0'/>
      <parameter type-id='3e52effd'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_prompt_fail' mangled-name='weft_prompt_fail' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_prompt_fail@@WEFT_0.1'>
      <parameter type-id='b19ad3a0'/>
      <parameter type-id='d1fc1820'/>
      <return type-id='647ef825'/>
    </function-decl>
    <class-decl name='weft_url' is-struct='yes' visibility='default' is-declaration-only='yes' id='685d075d'/>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/request.c' language='LANG_C11'>
    <class-decl name='weft_header' size-in-bits='320' is-struct='yes' visibility='default' id='a0b55761'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='1942631b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='value' type-id='1942631b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='reserved' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_header' type-id='a0b55761' id='dad3bc42'/>
    <typedef-decl name='weft_request_builder' type-id='f30860c9' id='dab0b40c'/>
    <qualified-type-def type-id='dad3bc42' const='yes' id='a91fb132'/>
    <pointer-type-def type-id='a91fb132' size-in-bits='64' id='54e3c8c8'/>
    <qualified-type-def type-id='471eab0c' const='yes' id='34d6b09c'/>
    <pointer-type-def type-id='34d6b09c' size-in-bits='64' id='e3f82e82'/>
    <pointer-type-def type-id='3e52effd' size-in-bits='64' id='f38f8f75'/>
    <pointer-type-def type-id='dab0b40c' size-in-bits='64' id='3ad69151'/>
    <function-decl name='weft_request_retain' mangled-name='weft_request_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_retain@@WEFT_0.1'>
      <parameter type-id='3e52effd'/>
      <return type-id='3e52effd'/>
    </function-decl>
    <function-decl name='weft_request_release' mangled-name='weft_request_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_release@@WEFT_0.1'>
      <parameter type-id='3e52effd'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_request_method' mangled-name='weft_request_method' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_method@@WEFT_0.1'>
      <parameter type-id='e3f82e82'/>
      <return type-id='1942631b'/>
    </function-decl>
    <function-decl name='weft_request_url' mangled-name='weft_request_url' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_url@@WEFT_0.1'>
      <parameter type-id='e3f82e82'/>
      <return type-id='4b70ad2d'/>
    </function-decl>
    <function-decl name='weft_request_flags' mangled-name='weft_request_flags' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_flags@@WEFT_0.1'>
      <parameter type-id='e3f82e82'/>
      <return type-id='8f92235e'/>
    </function-decl>
    <function-decl name='weft_request_body' mangled-name='weft_request_body' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_body@@WEFT_0.1'>
      <parameter type-id='e3f82e82'/>
      <return type-id='81be56b6'/>
    </function-decl>
    <function-decl name='weft_request_headers' mangled-name='weft_request_headers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_headers@@WEFT_0.1'>
      <parameter type-id='e3f82e82'/>
      <parameter type-id='78c01427'/>
      <return type-id='54e3c8c8'/>
    </function-decl>
    <function-decl name='weft_request_header' mangled-name='weft_request_header' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_header@@WEFT_0.1'>
      <parameter type-id='e3f82e82'/>
      <parameter type-id='1942631b'/>
      <return type-id='1942631b'/>
    </function-decl>
    <function-decl name='weft_request_tag' mangled-name='weft_request_tag' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_tag@@WEFT_0.1'>
      <parameter type-id='e3f82e82'/>
      <parameter type-id='1942631b'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='weft_request_builder_new' mangled-name='weft_request_builder_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_builder_new@@WEFT_0.1'>
      <parameter type-id='3e52effd'/>
      <return type-id='3ad69151'/>
    </function-decl>
    <function-decl name='weft_request_builder_release' mangled-name='weft_request_builder_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_builder_release@@WEFT_0.1'>
      <parameter type-id='3ad69151'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_request_builder_set_url' mangled-name='weft_request_builder_set_url' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_builder_set_url@@WEFT_0.1'>
      <parameter type-id='3ad69151'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_request_builder_set_parsed_url' mangled-name='weft_request_builder_set_parsed_url' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_builder_set_parsed_url@@WEFT_0.1'>
      <parameter type-id='3ad69151'/>
      <parameter type-id='4b70ad2d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_request_builder_set_method' mangled-name='weft_request_builder_set_method' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_builder_set_method@@WEFT_0.1'>
      <parameter type-id='3ad69151'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_request_builder_set_body' mangled-name='weft_request_builder_set_body' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_builder_set_body@@WEFT_0.1'>
      <parameter type-id='3ad69151'/>
      <parameter type-id='81be56b6'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_request_builder_set_flags' mangled-name='weft_request_builder_set_flags' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_builder_set_flags@@WEFT_0.1'>
      <parameter type-id='3ad69151'/>
      <parameter type-id='8f92235e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_request_builder_add_headers' mangled-name='weft_request_builder_add_headers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_builder_add_headers@@WEFT_0.1'>
      <parameter type-id='3ad69151'/>
      <parameter type-id='54e3c8c8'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_request_builder_set_header' mangled-name='weft_request_builder_set_header' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_builder_set_header@@WEFT_0.1'>
      <parameter type-id='3ad69151'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_request_builder_clear_headers' mangled-name='weft_request_builder_clear_headers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_builder_clear_headers@@WEFT_0.1'>
      <parameter type-id='3ad69151'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_request_builder_suppress_header' mangled-name='weft_request_builder_suppress_header' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_builder_suppress_header@@WEFT_0.1'>
      <parameter type-id='3ad69151'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_request_builder_set_tag' mangled-name='weft_request_builder_set_tag' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_builder_set_tag@@WEFT_0.1'>
      <parameter type-id='3ad69151'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='d218d91b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_request_builder_build' mangled-name='weft_request_builder_build' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_builder_build@@WEFT_0.1'>
      <parameter type-id='3ad69151'/>
      <parameter type-id='f38f8f75'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_request_new_get' mangled-name='weft_request_new_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_new_get@@WEFT_0.1'>
      <parameter type-id='1942631b'/>
      <parameter type-id='f38f8f75'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <class-decl name='weft_request_builder' is-struct='yes' visibility='default' is-declaration-only='yes' id='f30860c9'/>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/response.c' language='LANG_C11'>
    <typedef-decl name='weft_protocol' type-id='3ff5601b' id='c8744537'/>
    <typedef-decl name='weft_response_builder' type-id='117e9a33' id='7b5a3278'/>
    <typedef-decl name='weft_route' type-id='c4a646c9' id='bb295e20'/>
    <qualified-type-def type-id='f9117e20' const='yes' id='23f2ac30'/>
    <pointer-type-def type-id='23f2ac30' size-in-bits='64' id='b104ecee'/>
    <pointer-type-def type-id='6bca7163' size-in-bits='64' id='f8b055eb'/>
    <pointer-type-def type-id='7b5a3278' size-in-bits='64' id='e0170ae3'/>
    <pointer-type-def type-id='bb295e20' size-in-bits='64' id='6332fa71'/>
    <class-decl name='weft_route' is-struct='yes' visibility='default' is-declaration-only='yes' id='c4a646c9'/>
    <class-decl name='weft_response_builder' is-struct='yes' visibility='default' is-declaration-only='yes' id='117e9a33'/>
    <function-decl name='weft_response_retain' mangled-name='weft_response_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_retain@@WEFT_0.1'>
      <parameter type-id='6bca7163'/>
      <return type-id='6bca7163'/>
    </function-decl>
    <function-decl name='weft_response_release' mangled-name='weft_response_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_release@@WEFT_0.1'>
      <parameter type-id='6bca7163'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_response_status' mangled-name='weft_response_status' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_status@@WEFT_0.1'>
      <parameter type-id='b104ecee'/>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='weft_response_protocol' mangled-name='weft_response_protocol' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_protocol@@WEFT_0.1'>
      <parameter type-id='b104ecee'/>
      <return type-id='c8744537'/>
    </function-decl>
    <function-decl name='weft_response_reason' mangled-name='weft_response_reason' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_reason@@WEFT_0.1'>
      <parameter type-id='b104ecee'/>
      <return type-id='1942631b'/>
    </function-decl>
    <function-decl name='weft_response_headers' mangled-name='weft_response_headers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_headers@@WEFT_0.1'>
      <parameter type-id='b104ecee'/>
      <parameter type-id='78c01427'/>
      <return type-id='54e3c8c8'/>
    </function-decl>
    <function-decl name='weft_response_header' mangled-name='weft_response_header' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_header@@WEFT_0.1'>
      <parameter type-id='b104ecee'/>
      <parameter type-id='1942631b'/>
      <return type-id='1942631b'/>
    </function-decl>
    <function-decl name='weft_response_body' mangled-name='weft_response_body' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_body@@WEFT_0.1'>
      <parameter type-id='b104ecee'/>
      <return type-id='80b75e39'/>
    </function-decl>
    <function-decl name='weft_response_request' mangled-name='weft_response_request' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_request@@WEFT_0.1'>
      <parameter type-id='b104ecee'/>
      <return type-id='3e52effd'/>
    </function-decl>
    <function-decl name='weft_response_network_request' mangled-name='weft_response_network_request' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_network_request@@WEFT_0.1'>
      <parameter type-id='b104ecee'/>
      <return type-id='3e52effd'/>
    </function-decl>
    <function-decl name='weft_response_prior' mangled-name='weft_response_prior' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_prior@@WEFT_0.1'>
      <parameter type-id='b104ecee'/>
      <return type-id='6bca7163'/>
    </function-decl>
    <function-decl name='weft_response_network' mangled-name='weft_response_network' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_network@@WEFT_0.1'>
      <parameter type-id='6bca7163'/>
      <return type-id='6bca7163'/>
    </function-decl>
    <function-decl name='weft_response_cached' mangled-name='weft_response_cached' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_cached@@WEFT_0.1'>
      <parameter type-id='b104ecee'/>
      <return type-id='6bca7163'/>
    </function-decl>
    <function-decl name='weft_response_route' mangled-name='weft_response_route' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_route@@WEFT_0.1'>
      <parameter type-id='b104ecee'/>
      <return type-id='6332fa71'/>
    </function-decl>
    <function-decl name='weft_response_sent_at' mangled-name='weft_response_sent_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_sent_at@@WEFT_0.1'>
      <parameter type-id='b104ecee'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='weft_response_received_at' mangled-name='weft_response_received_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_received_at@@WEFT_0.1'>
      <parameter type-id='b104ecee'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='weft_response_retry_after' mangled-name='weft_response_retry_after' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_retry_after@@WEFT_0.1'>
      <parameter type-id='b104ecee'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='weft_response_builder_new' mangled-name='weft_response_builder_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_builder_new@@WEFT_0.1'>
      <parameter type-id='6bca7163'/>
      <return type-id='e0170ae3'/>
    </function-decl>
    <function-decl name='weft_response_builder_release' mangled-name='weft_response_builder_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_builder_release@@WEFT_0.1'>
      <parameter type-id='e0170ae3'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_response_builder_set_status' mangled-name='weft_response_builder_set_status' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_builder_set_status@@WEFT_0.1'>
      <parameter type-id='e0170ae3'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_response_builder_add_headers' mangled-name='weft_response_builder_add_headers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_builder_add_headers@@WEFT_0.1'>
      <parameter type-id='e0170ae3'/>
      <parameter type-id='54e3c8c8'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_response_builder_set_header' mangled-name='weft_response_builder_set_header' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_builder_set_header@@WEFT_0.1'>
      <parameter type-id='e0170ae3'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_response_builder_clear_headers' mangled-name='weft_response_builder_clear_headers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_builder_clear_headers@@WEFT_0.1'>
      <parameter type-id='e0170ae3'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_response_builder_set_body' mangled-name='weft_response_builder_set_body' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_builder_set_body@@WEFT_0.1'>
      <parameter type-id='e0170ae3'/>
      <parameter type-id='81be56b6'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_response_builder_build' mangled-name='weft_response_builder_build' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_response_builder_build@@WEFT_0.1'>
      <parameter type-id='e0170ae3'/>
      <parameter type-id='f8b055eb'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/route.c' language='LANG_C11'>
    <class-decl name='weft_certificate' size-in-bits='640' is-struct='yes' visibility='default' id='0bc2105b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='der' type-id='1942631b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='subject' type-id='1942631b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='issuer' type-id='1942631b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='pin' type-id='1942631b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='not_before' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='not_after' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_certificate' type-id='0bc2105b' id='c5af1fb2'/>
    <typedef-decl name='weft_tls_version' type-id='3ff5601b' id='072dd607'/>
    <qualified-type-def type-id='c5af1fb2' const='yes' id='ac4276c2'/>
    <pointer-type-def type-id='ac4276c2' size-in-bits='64' id='14a12f38'/>
    <qualified-type-def type-id='bb295e20' const='yes' id='691b8ff0'/>
    <pointer-type-def type-id='691b8ff0' size-in-bits='64' id='5063742e'/>
    <function-decl name='weft_route_retain' mangled-name='weft_route_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_route_retain@@WEFT_0.1'>
      <parameter type-id='6332fa71'/>
      <return type-id='6332fa71'/>
    </function-decl>
    <function-decl name='weft_route_release' mangled-name='weft_route_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_route_release@@WEFT_0.1'>
      <parameter type-id='6332fa71'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_route_connection_id' mangled-name='weft_route_connection_id' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_route_connection_id@@WEFT_0.1'>
      <parameter type-id='5063742e'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='weft_route_protocol' mangled-name='weft_route_protocol' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_route_protocol@@WEFT_0.1'>
      <parameter type-id='5063742e'/>
      <return type-id='c8744537'/>
    </function-decl>
    <function-decl name='weft_route_remote_address' mangled-name='weft_route_remote_address' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_route_remote_address@@WEFT_0.1'>
      <parameter type-id='5063742e'/>
      <return type-id='1942631b'/>
    </function-decl>
    <function-decl name='weft_route_local_address' mangled-name='weft_route_local_address' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_route_local_address@@WEFT_0.1'>
      <parameter type-id='5063742e'/>
      <return type-id='1942631b'/>
    </function-decl>
    <function-decl name='weft_route_proxy' mangled-name='weft_route_proxy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_route_proxy@@WEFT_0.1'>
      <parameter type-id='5063742e'/>
      <return type-id='1942631b'/>
    </function-decl>
    <function-decl name='weft_route_tls_version' mangled-name='weft_route_tls_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_route_tls_version@@WEFT_0.1'>
      <parameter type-id='5063742e'/>
      <return type-id='072dd607'/>
    </function-decl>
    <function-decl name='weft_route_tls_cipher' mangled-name='weft_route_tls_cipher' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_route_tls_cipher@@WEFT_0.1'>
      <parameter type-id='5063742e'/>
      <return type-id='1942631b'/>
    </function-decl>
    <function-decl name='weft_route_tls_resumed' mangled-name='weft_route_tls_resumed' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_route_tls_resumed@@WEFT_0.1'>
      <parameter type-id='5063742e'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='weft_route_certificate' mangled-name='weft_route_certificate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_route_certificate@@WEFT_0.1'>
      <parameter type-id='5063742e'/>
      <parameter type-id='8f92235e'/>
      <return type-id='14a12f38'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/sink.c' language='LANG_C11'>
    <typedef-decl name='weft_sink' type-id='fc2c4440' id='a8e2415c'/>
    <pointer-type-def type-id='a8e2415c' size-in-bits='64' id='68f29a37'/>
    <class-decl name='weft_sink' is-struct='yes' visibility='default' is-declaration-only='yes' id='fc2c4440'/>
    <function-decl name='weft_sink_retain' mangled-name='weft_sink_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_sink_retain@@WEFT_0.1'>
      <parameter type-id='68f29a37'/>
      <return type-id='68f29a37'/>
    </function-decl>
    <function-decl name='weft_sink_release' mangled-name='weft_sink_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_sink_release@@WEFT_0.1'>
      <parameter type-id='68f29a37'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_sink_write' mangled-name='weft_sink_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_sink_write@@WEFT_0.1'>
      <parameter type-id='68f29a37'/>
      <parameter type-id='1942631b'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_sink_try_write' mangled-name='weft_sink_try_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_sink_try_write@@WEFT_0.1'>
      <parameter type-id='68f29a37'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='78c01427'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_sink_finish' mangled-name='weft_sink_finish' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_sink_finish@@WEFT_0.1'>
      <parameter type-id='68f29a37'/>
      <parameter type-id='54e3c8c8'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_sink_fail' mangled-name='weft_sink_fail' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_sink_fail@@WEFT_0.1'>
      <parameter type-id='68f29a37'/>
      <parameter type-id='d1fc1820'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_body_new_queue_producer' mangled-name='weft_body_new_queue_producer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_body_new_queue_producer@@WEFT_0.1'>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='daa25794'/>
      <return type-id='647ef825'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/source.c' language='LANG_C11'>
    <qualified-type-def type-id='01f9aea6' const='yes' id='06a1c796'/>
    <pointer-type-def type-id='06a1c796' size-in-bits='64' id='2cad6cf4'/>
    <pointer-type-def type-id='1942631b' size-in-bits='64' id='50e6d0a4'/>
    <function-decl name='weft_source_retain' mangled-name='weft_source_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_source_retain@@WEFT_0.1'>
      <parameter type-id='80b75e39'/>
      <return type-id='80b75e39'/>
    </function-decl>
    <function-decl name='weft_source_release' mangled-name='weft_source_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_source_release@@WEFT_0.1'>
      <parameter type-id='80b75e39'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_source_read' mangled-name='weft_source_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_source_read@@WEFT_0.1'>
      <parameter type-id='80b75e39'/>
      <parameter type-id='50e6d0a4'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_source_try_read' mangled-name='weft_source_try_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_source_try_read@@WEFT_0.1'>
      <parameter type-id='80b75e39'/>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='50e6d0a4'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_source_read_all' mangled-name='weft_source_read_all' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_source_read_all@@WEFT_0.1'>
      <parameter type-id='80b75e39'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='50e6d0a4'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_source_try_read_all' mangled-name='weft_source_try_read_all' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_source_try_read_all@@WEFT_0.1'>
      <parameter type-id='80b75e39'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='50e6d0a4'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_source_exhausted' mangled-name='weft_source_exhausted' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_source_exhausted@@WEFT_0.1'>
      <parameter type-id='2cad6cf4'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='weft_source_length' mangled-name='weft_source_length' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_source_length@@WEFT_0.1'>
      <parameter type-id='2cad6cf4'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='weft_source_trailers' mangled-name='weft_source_trailers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_source_trailers@@WEFT_0.1'>
      <parameter type-id='2cad6cf4'/>
      <parameter type-id='78c01427'/>
      <return type-id='54e3c8c8'/>
    </function-decl>
    <function-decl name='weft_source_error' mangled-name='weft_source_error' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_source_error@@WEFT_0.1'>
      <parameter type-id='2cad6cf4'/>
      <return type-id='d1fc1820'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/syntax/basic.c' language='LANG_C11'>
    <function-decl name='weft_request_builder_set_basic_credentials' mangled-name='weft_request_builder_set_basic_credentials' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_request_builder_set_basic_credentials@@WEFT_0.1'>
      <parameter type-id='3ad69151'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/syntax/challenge.c' language='LANG_C11'>
    <typedef-decl name='weft_challenges' type-id='e6c48112' id='49a210dd'/>
    <qualified-type-def type-id='49a210dd' const='yes' id='48713f8d'/>
    <pointer-type-def type-id='48713f8d' size-in-bits='64' id='b14733e5'/>
    <pointer-type-def type-id='49a210dd' size-in-bits='64' id='b09cd660'/>
    <pointer-type-def type-id='b09cd660' size-in-bits='64' id='50e5567e'/>
    <class-decl name='weft_challenges' is-struct='yes' visibility='default' is-declaration-only='yes' id='e6c48112'/>
    <function-decl name='weft_challenges_parse' mangled-name='weft_challenges_parse' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_challenges_parse@@WEFT_0.1'>
      <parameter type-id='b104ecee'/>
      <parameter type-id='50e5567e'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_challenges_retain' mangled-name='weft_challenges_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_challenges_retain@@WEFT_0.1'>
      <parameter type-id='b09cd660'/>
      <return type-id='b09cd660'/>
    </function-decl>
    <function-decl name='weft_challenges_release' mangled-name='weft_challenges_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_challenges_release@@WEFT_0.1'>
      <parameter type-id='b09cd660'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_challenges_count' mangled-name='weft_challenges_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_challenges_count@@WEFT_0.1'>
      <parameter type-id='b14733e5'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='weft_challenges_scheme' mangled-name='weft_challenges_scheme' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_challenges_scheme@@WEFT_0.1'>
      <parameter type-id='b14733e5'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='1942631b'/>
    </function-decl>
    <function-decl name='weft_challenges_token' mangled-name='weft_challenges_token' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_challenges_token@@WEFT_0.1'>
      <parameter type-id='b14733e5'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='1942631b'/>
    </function-decl>
    <function-decl name='weft_challenges_parameter' mangled-name='weft_challenges_parameter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_challenges_parameter@@WEFT_0.1'>
      <parameter type-id='b14733e5'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1942631b'/>
      <return type-id='1942631b'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/syntax/media_type.c' language='LANG_C11'>
    <typedef-decl name='weft_media_type' type-id='d2be7c1d' id='d140b30e'/>
    <qualified-type-def type-id='d140b30e' const='yes' id='ed5ad35e'/>
    <pointer-type-def type-id='ed5ad35e' size-in-bits='64' id='19fadf9c'/>
    <pointer-type-def type-id='d140b30e' size-in-bits='64' id='289b8d6d'/>
    <pointer-type-def type-id='289b8d6d' size-in-bits='64' id='33df66c5'/>
    <class-decl name='weft_media_type' is-struct='yes' visibility='default' is-declaration-only='yes' id='d2be7c1d'/>
    <function-decl name='weft_media_type_parse' mangled-name='weft_media_type_parse' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_media_type_parse@@WEFT_0.1'>
      <parameter type-id='1942631b'/>
      <parameter type-id='33df66c5'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_media_type_retain' mangled-name='weft_media_type_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_media_type_retain@@WEFT_0.1'>
      <parameter type-id='289b8d6d'/>
      <return type-id='289b8d6d'/>
    </function-decl>
    <function-decl name='weft_media_type_release' mangled-name='weft_media_type_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_media_type_release@@WEFT_0.1'>
      <parameter type-id='289b8d6d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_media_type_essence' mangled-name='weft_media_type_essence' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_media_type_essence@@WEFT_0.1'>
      <parameter type-id='19fadf9c'/>
      <return type-id='1942631b'/>
    </function-decl>
    <function-decl name='weft_media_type_parameter' mangled-name='weft_media_type_parameter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_media_type_parameter@@WEFT_0.1'>
      <parameter type-id='19fadf9c'/>
      <parameter type-id='1942631b'/>
      <return type-id='1942631b'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/url/builder.c' language='LANG_C11'>
    <typedef-decl name='weft_url_builder' type-id='56f75b29' id='d4b2a614'/>
    <qualified-type-def type-id='c42ecda4' const='yes' id='eeb825d4'/>
    <pointer-type-def type-id='eeb825d4' size-in-bits='64' id='c9e3ceda'/>
    <pointer-type-def type-id='4b70ad2d' size-in-bits='64' id='c9606205'/>
    <pointer-type-def type-id='d4b2a614' size-in-bits='64' id='87519521'/>
    <class-decl name='weft_url_builder' is-struct='yes' visibility='default' is-declaration-only='yes' id='56f75b29'/>
    <function-decl name='weft_url_builder_new' mangled-name='weft_url_builder_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_builder_new@@WEFT_0.1'>
      <parameter type-id='c9e3ceda'/>
      <return type-id='87519521'/>
    </function-decl>
    <function-decl name='weft_url_builder_release' mangled-name='weft_url_builder_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_builder_release@@WEFT_0.1'>
      <parameter type-id='87519521'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_url_builder_set_scheme' mangled-name='weft_url_builder_set_scheme' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_builder_set_scheme@@WEFT_0.1'>
      <parameter type-id='87519521'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_url_builder_set_user_info' mangled-name='weft_url_builder_set_user_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_builder_set_user_info@@WEFT_0.1'>
      <parameter type-id='87519521'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_url_builder_set_host' mangled-name='weft_url_builder_set_host' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_builder_set_host@@WEFT_0.1'>
      <parameter type-id='87519521'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_url_builder_set_port' mangled-name='weft_url_builder_set_port' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_builder_set_port@@WEFT_0.1'>
      <parameter type-id='87519521'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_url_builder_add_segment' mangled-name='weft_url_builder_add_segment' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_builder_add_segment@@WEFT_0.1'>
      <parameter type-id='87519521'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_url_builder_add_parameter' mangled-name='weft_url_builder_add_parameter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_builder_add_parameter@@WEFT_0.1'>
      <parameter type-id='87519521'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_url_builder_remove_parameter' mangled-name='weft_url_builder_remove_parameter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_builder_remove_parameter@@WEFT_0.1'>
      <parameter type-id='87519521'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_url_builder_set_fragment' mangled-name='weft_url_builder_set_fragment' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_builder_set_fragment@@WEFT_0.1'>
      <parameter type-id='87519521'/>
      <parameter type-id='1942631b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_url_builder_build' mangled-name='weft_url_builder_build' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_builder_build@@WEFT_0.1'>
      <parameter type-id='87519521'/>
      <parameter type-id='c9606205'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/url/decoded.c' language='LANG_C11'>
    <class-decl name='weft_url_parameter' size-in-bits='256' is-struct='yes' visibility='default' id='0705edc1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='1942631b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='value' type-id='1942631b' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_url_parameter' type-id='0705edc1' id='4aae8ac4'/>
    <pointer-type-def type-id='34d41153' size-in-bits='64' id='a2d7817b'/>
    <qualified-type-def type-id='4aae8ac4' const='yes' id='c02fd314'/>
    <pointer-type-def type-id='c02fd314' size-in-bits='64' id='c9498a9a'/>
    <pointer-type-def type-id='c9498a9a' size-in-bits='64' id='8ec55310'/>
    <function-decl name='weft_url_segments' mangled-name='weft_url_segments' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_segments@@WEFT_0.1'>
      <parameter type-id='c9e3ceda'/>
      <parameter type-id='a2d7817b'/>
      <parameter type-id='78c01427'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_url_parameters' mangled-name='weft_url_parameters' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_parameters@@WEFT_0.1'>
      <parameter type-id='c9e3ceda'/>
      <parameter type-id='8ec55310'/>
      <parameter type-id='78c01427'/>
      <return type-id='647ef825'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/url/parse.c' language='LANG_C11'>
    <function-decl name='weft_url_parse' mangled-name='weft_url_parse' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_parse@@WEFT_0.1'>
      <parameter type-id='1942631b'/>
      <parameter type-id='c9e3ceda'/>
      <parameter type-id='c9606205'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/http/url/url.c' language='LANG_C11'>
    <typedef-decl name='__uint16_t' type-id='f0981eed' id='253c2d2a'/>
    <typedef-decl name='uint16_t' type-id='253c2d2a' id='149c6638'/>
    <type-decl name='unsigned short int' size-in-bits='16' id='f0981eed'/>
    <function-decl name='weft_url_retain' mangled-name='weft_url_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_retain@@WEFT_0.1'>
      <parameter type-id='4b70ad2d'/>
      <return type-id='4b70ad2d'/>
    </function-decl>
    <function-decl name='weft_url_release' mangled-name='weft_url_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_release@@WEFT_0.1'>
      <parameter type-id='4b70ad2d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_url_text' mangled-name='weft_url_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_text@@WEFT_0.1'>
      <parameter type-id='c9e3ceda'/>
      <return type-id='1942631b'/>
    </function-decl>
    <function-decl name='weft_url_scheme' mangled-name='weft_url_scheme' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_scheme@@WEFT_0.1'>
      <parameter type-id='c9e3ceda'/>
      <return type-id='1942631b'/>
    </function-decl>
    <function-decl name='weft_url_username' mangled-name='weft_url_username' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_username@@WEFT_0.1'>
      <parameter type-id='c9e3ceda'/>
      <return type-id='1942631b'/>
    </function-decl>
    <function-decl name='weft_url_password' mangled-name='weft_url_password' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_password@@WEFT_0.1'>
      <parameter type-id='c9e3ceda'/>
      <return type-id='1942631b'/>
    </function-decl>
    <function-decl name='weft_url_host' mangled-name='weft_url_host' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_host@@WEFT_0.1'>
      <parameter type-id='c9e3ceda'/>
      <return type-id='1942631b'/>
    </function-decl>
    <function-decl name='weft_url_port' mangled-name='weft_url_port' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_port@@WEFT_0.1'>
      <parameter type-id='c9e3ceda'/>
      <return type-id='149c6638'/>
    </function-decl>
    <function-decl name='weft_url_path' mangled-name='weft_url_path' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_path@@WEFT_0.1'>
      <parameter type-id='c9e3ceda'/>
      <return type-id='1942631b'/>
    </function-decl>
    <function-decl name='weft_url_query' mangled-name='weft_url_query' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_query@@WEFT_0.1'>
      <parameter type-id='c9e3ceda'/>
      <return type-id='1942631b'/>
    </function-decl>
    <function-decl name='weft_url_fragment' mangled-name='weft_url_fragment' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_fragment@@WEFT_0.1'>
      <parameter type-id='c9e3ceda'/>
      <return type-id='1942631b'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/sse/event_source.c' language='LANG_C11'>
    <class-decl name='weft_server_event' size-in-bits='384' is-struct='yes' visibility='default' id='c48fd870'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='type' type-id='1942631b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='data' type-id='1942631b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='id' type-id='1942631b' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_event_source' type-id='230f0c84' id='09f70627'/>
    <typedef-decl name='weft_server_event' type-id='c48fd870' id='7e40c677'/>
    <pointer-type-def type-id='09f70627' size-in-bits='64' id='9ddadb52'/>
    <pointer-type-def type-id='9ddadb52' size-in-bits='64' id='f7877de8'/>
    <pointer-type-def type-id='7e40c677' size-in-bits='64' id='708a0c66'/>
    <class-decl name='weft_event_source' is-struct='yes' visibility='default' is-declaration-only='yes' id='230f0c84'/>
    <function-decl name='weft_event_source_new' mangled-name='weft_event_source_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_event_source_new@@WEFT_0.1'>
      <parameter type-id='c3afd0e3'/>
      <parameter type-id='3e52effd'/>
      <parameter type-id='f7877de8'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_event_source_retain' mangled-name='weft_event_source_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_event_source_retain@@WEFT_0.1'>
      <parameter type-id='9ddadb52'/>
      <return type-id='9ddadb52'/>
    </function-decl>
    <function-decl name='weft_event_source_release' mangled-name='weft_event_source_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_event_source_release@@WEFT_0.1'>
      <parameter type-id='9ddadb52'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_event_source_cancel' mangled-name='weft_event_source_cancel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_event_source_cancel@@WEFT_0.1'>
      <parameter type-id='9ddadb52'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_event_source_set_reconnect' mangled-name='weft_event_source_set_reconnect' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_event_source_set_reconnect@@WEFT_0.1'>
      <parameter type-id='9ddadb52'/>
      <parameter type-id='c894953d'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_event_source_set_idle_timeout' mangled-name='weft_event_source_set_idle_timeout' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_event_source_set_idle_timeout@@WEFT_0.1'>
      <parameter type-id='9ddadb52'/>
      <parameter type-id='8f92235e'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_event_source_set_max_event_bytes' mangled-name='weft_event_source_set_max_event_bytes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_event_source_set_max_event_bytes@@WEFT_0.1'>
      <parameter type-id='9ddadb52'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_event_source_open' mangled-name='weft_event_source_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_event_source_open@@WEFT_0.1'>
      <parameter type-id='9ddadb52'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_event_source_try_open' mangled-name='weft_event_source_try_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_event_source_try_open@@WEFT_0.1'>
      <parameter type-id='9ddadb52'/>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_event_source_receive' mangled-name='weft_event_source_receive' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_event_source_receive@@WEFT_0.1'>
      <parameter type-id='9ddadb52'/>
      <parameter type-id='708a0c66'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_event_source_try_receive' mangled-name='weft_event_source_try_receive' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_event_source_try_receive@@WEFT_0.1'>
      <parameter type-id='9ddadb52'/>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='708a0c66'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_event_source_retry' mangled-name='weft_event_source_retry' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_event_source_retry@@WEFT_0.1'>
      <parameter type-id='9ddadb52'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='weft_event_source_response' mangled-name='weft_event_source_response' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_event_source_response@@WEFT_0.1'>
      <parameter type-id='9ddadb52'/>
      <return type-id='6bca7163'/>
    </function-decl>
    <function-decl name='weft_event_source_error' mangled-name='weft_event_source_error' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_event_source_error@@WEFT_0.1'>
      <parameter type-id='9ddadb52'/>
      <return type-id='d1fc1820'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/websocket/control.c' language='LANG_C11'>
    <typedef-decl name='weft_websocket' type-id='0c2a6e7b' id='7d7d272a'/>
    <pointer-type-def type-id='7d7d272a' size-in-bits='64' id='5d1abbcb'/>
    <function-decl name='weft_websocket_close' mangled-name='weft_websocket_close' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_websocket_close@@WEFT_0.1'>
      <parameter type-id='5d1abbcb'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='1942631b'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_websocket_try_close' mangled-name='weft_websocket_try_close' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_websocket_try_close@@WEFT_0.1'>
      <parameter type-id='5d1abbcb'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_websocket_close_code' mangled-name='weft_websocket_close_code' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_websocket_close_code@@WEFT_0.1'>
      <parameter type-id='5d1abbcb'/>
      <parameter type-id='50e6d0a4'/>
      <return type-id='3ff5601b'/>
    </function-decl>
    <class-decl name='weft_websocket' is-struct='yes' visibility='default' is-declaration-only='yes' id='0c2a6e7b'/>
  </abi-instr>
  <abi-instr address-size='64' path='src/websocket/inbox.c' language='LANG_C11'>
    <typedef-decl name='weft_message_kind' type-id='3ff5601b' id='8b73a715'/>
    <pointer-type-def type-id='8b73a715' size-in-bits='64' id='a2f93f4c'/>
    <function-decl name='weft_websocket_receive' mangled-name='weft_websocket_receive' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_websocket_receive@@WEFT_0.1'>
      <parameter type-id='5d1abbcb'/>
      <parameter type-id='a2f93f4c'/>
      <parameter type-id='50e6d0a4'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_websocket_try_receive' mangled-name='weft_websocket_try_receive' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_websocket_try_receive@@WEFT_0.1'>
      <parameter type-id='5d1abbcb'/>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='a2f93f4c'/>
      <parameter type-id='50e6d0a4'/>
      <return type-id='647ef825'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/websocket/send.c' language='LANG_C11'>
    <function-decl name='weft_websocket_send' mangled-name='weft_websocket_send' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_websocket_send@@WEFT_0.1'>
      <parameter type-id='5d1abbcb'/>
      <parameter type-id='8b73a715'/>
      <parameter type-id='1942631b'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_websocket_try_send' mangled-name='weft_websocket_try_send' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_websocket_try_send@@WEFT_0.1'>
      <parameter type-id='5d1abbcb'/>
      <parameter type-id='8b73a715'/>
      <parameter type-id='1942631b'/>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='647ef825'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='src/websocket/websocket.c' language='LANG_C11'>
    <pointer-type-def type-id='5d1abbcb' size-in-bits='64' id='7215c333'/>
    <function-decl name='weft_websocket_parse_url' mangled-name='weft_websocket_parse_url' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_websocket_parse_url@@WEFT_0.1'>
      <parameter type-id='1942631b'/>
      <parameter type-id='c9606205'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_websocket_new' mangled-name='weft_websocket_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_websocket_new@@WEFT_0.1'>
      <parameter type-id='c3afd0e3'/>
      <parameter type-id='3e52effd'/>
      <parameter type-id='7215c333'/>
      <parameter type-id='99d9d7be'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_websocket_retain' mangled-name='weft_websocket_retain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_websocket_retain@@WEFT_0.1'>
      <parameter type-id='5d1abbcb'/>
      <return type-id='5d1abbcb'/>
    </function-decl>
    <function-decl name='weft_websocket_release' mangled-name='weft_websocket_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_websocket_release@@WEFT_0.1'>
      <parameter type-id='5d1abbcb'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_websocket_cancel' mangled-name='weft_websocket_cancel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_websocket_cancel@@WEFT_0.1'>
      <parameter type-id='5d1abbcb'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_websocket_set_max_message_bytes' mangled-name='weft_websocket_set_max_message_bytes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_websocket_set_max_message_bytes@@WEFT_0.1'>
      <parameter type-id='5d1abbcb'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_websocket_set_compression' mangled-name='weft_websocket_set_compression' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_websocket_set_compression@@WEFT_0.1'>
      <parameter type-id='5d1abbcb'/>
      <parameter type-id='c894953d'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_websocket_open' mangled-name='weft_websocket_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_websocket_open@@WEFT_0.1'>
      <parameter type-id='5d1abbcb'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_websocket_try_open' mangled-name='weft_websocket_try_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_websocket_try_open@@WEFT_0.1'>
      <parameter type-id='5d1abbcb'/>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='647ef825'/>
    </function-decl>
    <function-decl name='weft_websocket_response' mangled-name='weft_websocket_response' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_websocket_response@@WEFT_0.1'>
      <parameter type-id='5d1abbcb'/>
      <return type-id='6bca7163'/>
    </function-decl>
    <function-decl name='weft_websocket_error' mangled-name='weft_websocket_error' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_websocket_error@@WEFT_0.1'>
      <parameter type-id='5d1abbcb'/>
      <return type-id='d1fc1820'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
