/* Comparing host names. */
#ifndef WEFT_NET_HOST_H
#define WEFT_NET_HOST_H

#include "base/slice.h"

/* Fully qualified names match certificates and rules as if they had no final dot. */
static inline weft_slice weft_host_without_dot(weft_slice host)
{
    if (host.length > 1 && host.data[host.length - 1] == '.')
        host.length--;
    return host;
}

/* Whether `host` is `domain` or a name under it, in any letter case. */
static inline bool weft_host_within(weft_slice host, weft_slice domain)
{
    host = weft_host_without_dot(host);
    domain = weft_host_without_dot(domain);
    if (domain.length == 0 || host.length < domain.length)
        return false;
    weft_slice front = weft_slice_take(&host, host.length - domain.length);
    return weft_slice_equal_nocase(host, domain) &&
           (front.length == 0 || front.data[front.length - 1] == '.');
}

#endif
