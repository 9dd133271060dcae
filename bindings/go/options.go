package weft

// #include "shim.h"
import "C"

import (
	"net/netip"
	"strings"
	"time"
)

// CallTimeout limits a call from its start to the arrival of its body's end. Default: 0, none.
func CallTimeout(limit time.Duration) Option {
	return func(c *config) { C.weft_client_builder_set_call_timeout(c.builder, millis(limit)) }
}

// ConnectTimeout limits each attempt at TCP, a proxy's tunnel and TLS together. Default: 30 s.
func ConnectTimeout(limit time.Duration) Option {
	return func(c *config) { C.weft_client_builder_set_connect_timeout(c.builder, millis(limit)) }
}

// ReadTimeout limits each wait for the server's bytes. Default: 0, none.
func ReadTimeout(limit time.Duration) Option {
	return func(c *config) { C.weft_client_builder_set_read_timeout(c.builder, millis(limit)) }
}

// WriteTimeout limits each wait until the server takes more of a request. Default: 0, none.
func WriteTimeout(limit time.Duration) Option {
	return func(c *config) { C.weft_client_builder_set_write_timeout(c.builder, millis(limit)) }
}

// PingInterval pings HTTP/2 connections and WebSockets, and fails those that have not answered by
// the next ping. Default: 0, never.
func PingInterval(interval time.Duration) Option {
	return func(c *config) { C.weft_client_builder_set_ping_interval(c.builder, millis(interval)) }
}

// FollowRedirects makes weft follow redirects itself, below the application interceptors, so that
// http.Client and its CheckRedirect see only the last response. Default: false.
func FollowRedirects(follow bool) Option {
	return func(c *config) { C.weft_client_builder_set_follow_redirects(c.builder, C.bool(follow)) }
}

// FollowInsecureRedirects lets [FollowRedirects] go from https to http. Default: false.
func FollowInsecureRedirects(follow bool) Option {
	return func(c *config) { C.weft_client_builder_set_follow_insecure_redirects(c.builder, C.bool(follow)) }
}

// MaxFollowUps limits a call's redirects, authentication rounds and repeats. Default: 20.
func MaxFollowUps(count int) Option {
	return func(c *config) { C.weft_client_builder_set_max_follow_ups(c.builder, clamp(count)) }
}

// RetryOnFailure sends a request again when its connection fails and that is safe. Default: true.
func RetryOnFailure(retry bool) Option {
	return func(c *config) { C.weft_client_builder_set_retry_on_failure(c.builder, C.bool(retry)) }
}

// BackoffPolicy is the argument of [Backoff]. Zero fields but Retries take their defaults.
type BackoffPolicy struct {
	Retries    int
	FirstDelay time.Duration // Default: 500 ms. It doubles, with jitter.
	MaxDelay   time.Duration // Default: 30 s.
	Budget     int           // Retries that derived transports share. Default: 100.
}

// Backoff retries after a wait when a server is overloaded or out of reach, if that is safe.
func Backoff(p BackoffPolicy) Option {
	return func(c *config) {
		C.weft_client_builder_set_backoff(c.builder, clamp(p.Retries), millis(p.FirstDelay), millis(p.MaxDelay), clamp(p.Budget))
	}
}

// MaxResponseBytes fails a body with [ErrLimit] past this many decoded bytes. Default: 0, no limit.
func MaxResponseBytes(limit uint64) Option {
	return func(c *config) { C.weft_client_builder_set_max_response_bytes(c.builder, C.uint64_t(limit)) }
}

// UserAgent is for requests without their own. Default: "weft/" and the version.
func UserAgent(agent string) Option {
	return func(c *config) { C.weft_client_builder_set_user_agent(c.builder, lend(agent)) }
}

// ProtocolChoice is the argument of [Protocols].
type ProtocolChoice int32

// Negotiate uses HTTP/2 where TLS offers it. HTTP2PriorKnowledge uses it for http URLs too.
const (
	Negotiate           ProtocolChoice = C.WEFT_PROTOCOLS_NEGOTIATE
	HTTP1Only           ProtocolChoice = C.WEFT_PROTOCOLS_HTTP_1_1
	HTTP2PriorKnowledge ProtocolChoice = C.WEFT_PROTOCOLS_HTTP_2_PRIOR_KNOWLEDGE
)

// Protocols chooses between the versions of HTTP. Default: [Negotiate].
func Protocols(choice ProtocolChoice) Option {
	return func(c *config) { C.weft_client_builder_set_protocols(c.builder, C.weft_protocol_choice(choice)) }
}

// BasicCredentials go to the scheme, host and port of the URL origin, and nowhere else.
func BasicCredentials(origin, username, password string) Option {
	return func(c *config) {
		C.weft_client_builder_add_basic_credentials(c.builder, lend(origin), lend(username), lend(password))
	}
}

// BearerToken goes to the scheme, host and port of the URL origin, and nowhere else.
func BearerToken(origin, token string) Option {
	return func(c *config) { C.weft_client_builder_add_bearer_token(c.builder, lend(origin), lend(token)) }
}

func joinAddresses(addresses []netip.Addr) C.weft_slice {
	parts := make([]string, len(addresses))
	for i, address := range addresses {
		parts[i] = address.Unmap().String()
	}
	return lend(strings.Join(parts, ","))
}

// DNSOverride sends host at port to addresses without a lookup. Host "*" and port 0 match any.
func DNSOverride(host string, port uint16, addresses ...netip.Addr) Option {
	return func(c *config) {
		C.weft_client_builder_add_dns_override(c.builder, lend(host), C.uint16_t(port), joinAddresses(addresses))
	}
}

// DoHServer is the argument of [DNSOverHTTPS].
type DoHServer struct {
	URL          string
	Bootstrap    []netip.Addr // The server's own addresses. Without them, the system finds it.
	Post         bool         // Keeps names out of the server's URL logs.
	PrivateNames bool         // Also asks for names without a registrable domain.
}

// DNSOverHTTPS resolves names by asking server, with no fallback.
func DNSOverHTTPS(server DoHServer) Option {
	flags := bit(server.Post, C.WEFT_DOH_POST) | bit(server.PrivateNames, C.WEFT_DOH_PRIVATE_NAMES)
	return func(c *config) {
		C.weft_client_builder_set_doh(c.builder, lend(server.URL), joinAddresses(server.Bootstrap), flags)
	}
}

// IPVersion keeps to IPv4 or IPv6, given 4 or 6. Default: 0, either.
func IPVersion(version int) Option {
	return func(c *config) { C.weft_client_builder_set_ip_version(c.builder, C.weft_ip_version(version)) }
}

// FastFallback races a host's addresses, 250 ms apart. Default: true.
func FastFallback(race bool) Option {
	return func(c *config) { C.weft_client_builder_set_fast_fallback(c.builder, C.bool(race)) }
}

// Interface connects from this interface, such as "eth0", or this local IP address.
func Interface(name string) Option {
	return func(c *config) { C.weft_client_builder_set_interface(c.builder, lendOptional(name)) }
}

// UnixSocket makes every connection to this socket, with no lookup or proxy.
func UnixSocket(path string) Option {
	return func(c *config) { C.weft_client_builder_set_unix_socket(c.builder, lendOptional(path)) }
}

// Proxy uses "[scheme://][user:password@]host[:port]", with the scheme http, https, socks5 or
// socks5h, for all but the domains, addresses and CIDR blocks in except. Empty means no proxy. It
// wins over [ProxySelector] and the environment.
func Proxy(proxy string, except ...string) Option {
	return func(c *config) {
		C.weft_client_builder_set_proxy(c.builder, lend(proxy))
		C.weft_client_builder_set_no_proxy(c.builder, lend(strings.Join(except, ",")))
	}
}

// ProxyCredentials are for proxies whose URL has none.
func ProxyCredentials(username, password string) Option {
	return func(c *config) {
		C.weft_client_builder_set_proxy_credentials(c.builder, lendOptional(username), lend(password))
	}
}

// AllowCleartext, if false, fails http URLs with [ErrForbidden]. Default: true.
func AllowCleartext(allow bool) Option {
	return func(c *config) { C.weft_client_builder_set_allow_cleartext(c.builder, C.bool(allow)) }
}

// PublicOnly is for URLs that you do not trust. Loopback, private and other special addresses fail
// with [ErrForbidden], unless they are in except. It also sets a [CallTimeout] of 30 s and
// [MaxResponseBytes] of 32 MiB, unless they are set.
func PublicOnly(except ...netip.Prefix) Option {
	return func(c *config) {
		C.weft_client_builder_set_public_only(c.builder, true)
		for _, block := range except {
			C.weft_client_builder_add_allowed_addresses(c.builder, lend(block.String()))
		}
	}
}
