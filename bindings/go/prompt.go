package weft

// #include "shim.h"
import "C"

import (
	"net/http"
	"net/netip"
	"net/url"
	"runtime"
)

// addPrompt registers a hook that runs on a goroutine of its own. One that returns nil without
// answering declines.
func (c *config) addPrompt(answer func(*trip, *C.weft_prompt) error) tag {
	t := c.transport
	return c.addHook(func(e C.weft_event) {
		prompt := (*C.weft_prompt)(e.handle)
		var request *C.weft_request
		if response := C.weft_prompt_response(prompt); response != nil {
			request = C.weft_response_request(response)
		}
		trip, made := t.tripOf(request)
		go func() {
			defer C.weft_prompt_release(prompt)
			if made {
				defer trip.end(nil, nil)
			}
			if err := guard(func() error { return answer(trip, prompt) }); err != nil {
				failure := trip.export(ErrHook, err)
				C.weft_prompt_fail(prompt, failure)
				C.weft_error_release(failure)
			}
		}()
	})
}

func promptItems(prompt *C.weft_prompt) []string {
	var count C.size_t
	first := C.weft_prompt_items(prompt, &count)
	return texts(first, count)
}

func answerItems[T any](prompt *C.weft_prompt, items []T, spell func(T) string) error {
	var p packed
	for _, item := range items {
		p = p.item(spell(item))
	}
	return statusError(C.weftgo_answer(prompt, lendBytes(p)))
}

// A Challenge is one scheme that a 401 or 407 offers.
type Challenge struct {
	Scheme string // In lower case, such as "basic".
	Token  string // What a scheme such as Negotiate sends in place of parameters.
	list   *challengeList
	index  C.size_t
}

type challengeList struct{ handle *C.weft_challenges }

// Parameter returns the parameter called name, such as "realm", or "".
func (c Challenge) Parameter(name string) string {
	if c.list == nil {
		return ""
	}
	defer runtime.KeepAlive(c.list)
	return text(C.weft_challenges_parameter(c.list.handle, c.index, lend(name)))
}

func parseChallenges(response *C.weft_response) ([]Challenge, error) {
	var handle *C.weft_challenges
	if err := statusError(C.weft_challenges_parse(response, &handle)); err != nil {
		return nil, err
	}
	list := &challengeList{handle}
	defer runtime.KeepAlive(list)
	runtime.AddCleanup(list, func(h *C.weft_challenges) { C.weft_challenges_release(h) }, handle)
	challenges := make([]Challenge, C.weft_challenges_count(handle))
	for i := range C.size_t(len(challenges)) {
		challenges[i] = Challenge{text(C.weft_challenges_scheme(handle, i)), text(C.weft_challenges_token(handle, i)), list, i}
	}
	return challenges, nil
}

// An Authenticator answers a challenge with the request to send instead, usually response.Request
// with credentials added. Returning nil delivers the response, whose body is hidden meanwhile. It
// runs on a goroutine of its own, and may block and make calls.
type Authenticator func(response *http.Response, challenges []Challenge) (*http.Request, error)

// Authenticate answers 401 responses, from any origin.
func Authenticate(authenticator Authenticator) Option {
	return func(c *config) {
		C.weft_client_builder_set_queue_authenticator(c.builder, c.queue(), c.addAuthenticator(authenticator))
	}
}

// AuthenticateProxy answers an HTTP proxy's 407. Before a CONNECT without credentials it is also
// given a made-up 407 with the scheme "preemptive", which it may decline.
func AuthenticateProxy(authenticator Authenticator) Option {
	return func(c *config) {
		C.weft_client_builder_set_queue_proxy_authenticator(c.builder, c.queue(), c.addAuthenticator(authenticator))
	}
}

func (c *config) addAuthenticator(authenticator Authenticator) tag {
	c.transport.tracksTrips = true
	return c.addPrompt(func(t *trip, prompt *C.weft_prompt) error {
		handle := C.weft_prompt_response(prompt)
		challenges, err := parseChallenges(handle)
		if err != nil {
			return err
		}
		base, response := C.weft_response_request(handle), goResponse(t, handle)
		response.Request = lendRequest(t, base)
		request, err := authenticator(response, challenges)
		if request == nil || err != nil {
			return err
		}
		if request.Method == http.MethodConnect {
			request = request.WithContext(t.ctx)
			request.Method = http.MethodGet // A tunnel takes only the answer's headers.
		}
		built, err := buildRequest(t, request, base)
		if err != nil {
			return err
		}
		defer C.weft_request_release(built)
		return statusError(C.weft_prompt_answer_request(prompt, built))
	})
}

// Resolver finds the addresses of hosts, and may block. No addresses and no error asks the system.
func Resolver(resolve func(host string) ([]netip.Addr, error)) Option {
	return func(c *config) {
		tag := c.addPrompt(func(_ *trip, prompt *C.weft_prompt) error {
			addresses, err := resolve(promptItems(prompt)[0])
			if err != nil {
				return errorf(ErrDNS, "%w", err)
			}
			if len(addresses) == 0 {
				return nil
			}
			return answerItems(prompt, addresses, func(a netip.Addr) string { return a.Unmap().String() })
		})
		C.weft_client_builder_set_queue_resolver(c.builder, c.queue(), tag)
	}
}

// ProxySelector names the proxies to try, in order, for each new connection. A nil URL, or none at
// all, means a direct connection. It may block.
func ProxySelector(selector func(target *url.URL) ([]*url.URL, error)) Option {
	return func(c *config) {
		tag := c.addPrompt(func(_ *trip, prompt *C.weft_prompt) error {
			proxies, err := selector(goURL(C.weft_prompt_url(prompt)))
			if err != nil || len(proxies) == 0 {
				return err
			}
			return answerItems(prompt, proxies, func(proxy *url.URL) string {
				if proxy == nil {
					return "direct"
				}
				return proxy.String()
			})
		})
		C.weft_client_builder_set_queue_proxy_selector(c.builder, c.queue(), tag)
	}
}
