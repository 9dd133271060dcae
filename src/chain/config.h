/* A client's settings, as the chain sees them. Immutable once the client is built. */
#ifndef WEFT_CHAIN_CONFIG_H
#define WEFT_CHAIN_CONFIG_H

#include "chain/stage.h"
#include "connection/pool.h"

/* A list that derived clients extend at the front. */
typedef struct weft_credentials {
    weft_refs refs;
    struct weft_credentials *next;
    weft_url *origin;
    weft_slice authorization;
} weft_credentials;

/* The settings that a call may override. */
typedef struct weft_call_policy {
    bool follow_redirects, retry_on_failure;
} weft_call_policy;

typedef struct weft_config {
    weft_loop *loop;
    weft_pool *pool;
    const struct weft_admission *admission;

    weft_stage *stages;
    uint16_t stage_count;

    weft_network *network;
    weft_protocol_choice protocols;
    uint32_t ping_interval;
    weft_timeouts timeouts;
    weft_call_policy policy;
    bool follow_insecure_redirects;
    uint32_t max_follow_ups;
    uint64_t max_response_bytes;
    weft_slice user_agent;
    weft_credentials *credentials;
    weft_hook *authenticator;
    weft_hooks listeners;
} weft_config;

/* It borrows from both arguments. */
static inline weft_address weft_config_address(const weft_config *config, weft_url *url)
{
    return (weft_address){
        .plan = {config->network, url, config->protocols, config->timeouts.connect,
                 config->user_agent},
        .ping_interval = config->ping_interval,
    };
}

#endif
