package weft_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/weft"
)

type key struct{}

func (f *fixture) with(options ...weft.Option) *fixture {
	return &fixture{f.T, f.Server, must(f.transport.Derive(options...)), f.major}
}

func TestInterceptorsRewriteBothBodies(t *testing.T) {
	overBoth(t, echo, func(f *fixture) {
		f = f.with(weft.Intercept(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
			suffix := r.Context().Value(key{}).(string)
			r.Body, r.GetBody = io.NopCloser(io.MultiReader(r.Body, strings.NewReader(suffix))), nil
			r.ContentLength += int64(len(suffix))
			response, err := next.RoundTrip(r)
			if err == nil {
				response.Header.Set("X-Seen", "yes")
				response.Body = watch(io.MultiReader(strings.NewReader("<"), response.Body))
			}
			return response, err
		}))
		for _, content := range []string{"small", large} {
			request := f.request("POST", "/", strings.NewReader(content))
			response := f.do(request.WithContext(context.WithValue(f.Context(), key{}, ">")))
			f.equal(f.content(response), "<"+content+">")
			f.equal(response.Header.Get("X-Seen"), "yes")
		}
	})
}

func TestAnInterceptorMaySignAndRepeat(t *testing.T) {
	overBoth(t, echo, func(f *fixture) {
		var signed []byte
		f = f.with(weft.Intercept(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
			signed = must(io.ReadAll(must(r.GetBody())))
			must(next.RoundTrip(r)).Body.Close()
			return next.RoundTrip(r)
		}))
		f.equal(f.content(f.do(f.request("PUT", "/", strings.NewReader(large)))), large)
		f.equal(string(signed), large)
	})
}

func TestAnInterceptorMayAnswerFailOrPanic(t *testing.T) {
	refusal := errors.New("refused\nhere")
	f := serve(t, 1, hello, weft.Intercept(func(r *http.Request, _ http.RoundTripper) (*http.Response, error) {
		switch r.URL.Path {
		case "/answer":
			return &http.Response{StatusCode: 418, Body: io.NopCloser(strings.NewReader("tea"))}, nil
		case "/fail":
			return nil, refusal
		case "/panic":
			panic(7)
		}
		return nil, nil
	}))
	body := watch(strings.NewReader("unused"))
	response := f.do(f.request("POST", "/answer", body))
	f.equal(response.Status+" "+f.content(response), "418 I'm a teapot tea")
	<-body.closed
	f.equal(f.fails(f.request("GET", "/fail", nil), weft.ErrHook, refusal).Delivery, weft.NotSent)
	f.equal(f.fails(f.request("GET", "/panic", nil), weft.ErrHook).Err.(*weft.PanicError).Value, 7)
	f.fails(f.request("GET", "/nothing", nil), weft.ErrHook)
}

func TestAnAuthenticatorMayMakeACallWithEverySlotTaken(t *testing.T) {
	overBoth(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/token":
			io.WriteString(w, r.URL.RawQuery)
		case r.Header.Get("Authorization") == "Bearer vault":
			echo(w, r)
		default:
			w.Header().Set("WWW-Authenticate", `Bearer realm="vault"`)
			w.WriteHeader(401)
		}
	}, func(f *fixture) {
		f.transport.Dispatcher().SetMaxCalls(1)
		authenticated := f.with(weft.Authenticate(func(r *http.Response, challenges []weft.Challenge) (*http.Request, error) {
			switch r.Request.URL.Path {
			case "/decline":
				return nil, nil
			case "/fail":
				return nil, io.ErrNoProgress
			}
			r.Request.Header.Set("Authorization", "Bearer "+f.content(f.get("/token?"+challenges[0].Parameter("realm"))))
			return r.Request, nil
		}))
		f.equal(f.content(authenticated.do(f.request("POST", "/", strings.NewReader("secret")))), "secret")
		f.equal(authenticated.get("/decline").StatusCode, 401)
		authenticated.fails(f.request("GET", "/fail", nil), weft.ErrHook, io.ErrNoProgress)
	})
}

func TestResolversAndProxies(t *testing.T) {
	f := serve(t, 1, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == "CONNECT" {
			w.WriteHeader(map[string]int{"": 407, "Open sesame": 418}[r.Header.Get("Proxy-Authorization")])
		}
		io.WriteString(w, r.RequestURI)
	})
	server := must(url.Parse(f.URL))
	request := must(http.NewRequest("GET", "http://weft.test:"+server.Port()+"/", nil))
	resolver := weft.Resolver(func(string) ([]netip.Addr, error) { return []netip.Addr{loopback}, nil })
	selector := weft.ProxySelector(func(*url.URL) ([]*url.URL, error) { return []*url.URL{server}, nil })

	f.equal(f.content(f.with(weft.Proxy(""), resolver).do(request)), "/")
	f.equal(f.content(f.with(weft.Proxy(""), weft.DNSOverride("weft.test", 0, loopback)).do(request)), "/")
	f.equal(f.content(f.with(weft.Proxy(f.URL)).do(request)), request.URL.String())
	f.equal(f.content(f.with(selector).do(request)), request.URL.String())
	f.with(weft.PublicOnly()).fails(f.request("GET", "/", nil), weft.ErrForbidden)

	request.URL.Scheme = "https"
	f.equal(f.with(selector, weft.AuthenticateProxy(func(r *http.Response, _ []weft.Challenge) (*http.Request, error) {
		r.Request.Header.Set("Proxy-Authorization", "Open sesame")
		return r.Request, nil
	})).fails(request, weft.ErrProxy).Code, int64(418))
}

func TestCookieJars(t *testing.T) {
	f := serve(t, 1, func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "a", Value: "b c"})
		io.WriteString(w, r.Header.Get("Cookie"))
	})
	own, loaded := must(weft.NewCookieJar()), must(weft.NewCookieJar())
	for _, jar := range []http.CookieJar{own, must(cookiejar.New(nil))} {
		f.equal(f.content(f.with(weft.Cookies(jar)).get("/")), "")
		f.equal(f.content(f.with(weft.Cookies(jar)).get("/")), `a="b c"`)
	}
	path := t.TempDir() + "/cookies"
	f.equal(errors.Join(own.Save(path), loaded.Load(path)), nil)
	f.equal(loaded.Cookies(must(url.Parse(f.URL)))[0].Value, "b c")
	loaded.SetCookies(must(url.Parse(f.URL)), []*http.Cookie{{Name: "a", MaxAge: -1}})
	f.equal(len(loaded.All()), 0)
}

func TestAListenerHearsAWholeCallWithItsContext(t *testing.T) {
	overBoth(t, hello, func(f *fixture) {
		notices := make(chan weft.Notice, 100)
		f = f.with(weft.Listen(func(n weft.Notice) { notices <- n }))
		f.content(f.get("/"))
		var names []string
		for !slices.Contains(names, "call_end") {
			notice := <-notices
			f.equal(notice.Context == f.Context(), true)
			f.equal(notice.Response != nil, notice.Name == "response_headers_end")
			names = append(names, notice.Name)
		}
		f.equal(names[0], "call_start")
	})
}

// Some of these calls poll for themselves, beside the pump.
func TestNoticesStayInOrderOverManyLoneCalls(t *testing.T) {
	notices := make(chan string, 100)
	f := serve(t, 1, hello, weft.Listen(func(n weft.Notice) { notices <- n.Name }))
	for range 300 {
		f.content(f.get("/"))
		f.equal(<-notices, "call_start")
		for name := ""; name != "call_end"; name = <-notices {
			f.equal(name == "call_start", false)
		}
	}
}

func TestAJarsCookiesJoinTheRequestsOwnOnce(t *testing.T) {
	overBoth(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "" {
			w.WriteHeader(401)
		}
		io.WriteString(w, r.Header.Get("Cookie"))
	}, func(f *fixture) {
		jar := must(weft.NewCookieJar())
		f = f.with(weft.Cookies(jar), weft.Authenticate(func(r *http.Response, _ []weft.Challenge) (*http.Request, error) {
			r.Request.SetBasicAuth("ada", "secret")
			return r.Request, nil
		}))
		request := f.request("GET", "/", nil)
		request.AddCookie(&http.Cookie{Name: "own", Value: "1"})
		jar.SetCookies(request.URL, []*http.Cookie{{Name: "kept", Value: "2", MaxAge: 600, SameSite: http.SameSiteLaxMode}})
		kept := jar.All()[0]
		f.equal([]any{kept.SameSite, kept.Expires.IsZero()}, []any{http.SameSiteLaxMode, false})
		f.equal(f.content(f.do(request)), "kept=2; own=1")
		f.equal(f.content(f.with(weft.Cookies(nil)).do(request)), "own=1")
		jar.Clear()
		f.equal(f.content(f.do(request)), "own=1")
	})
}

func TestAnInterceptedRevalidationOutlastsTheCallThatCausedIt(t *testing.T) {
	var version atomic.Int32
	reached, resume := make(chan bool), make(chan bool)
	f := serve(t, 1, func(w http.ResponseWriter, r *http.Request) {
		number := version.Add(1)
		if number == 2 {
			close(reached)
			<-resume
		} else if number > 2 {
			w.WriteHeader(500) // Which leaves what is stored.
		}
		w.Header().Set("Cache-Control", "max-age=0, stale-while-revalidate=3600")
		fmt.Fprint(w, number)
	}, weft.UseCache(must(weft.OpenCache(weft.CacheOptions{}))),
		weft.InterceptNetwork(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
			response, err := next.RoundTrip(r)
			if err == nil {
				response.Body = watch(io.MultiReader(strings.NewReader("v"), response.Body))
			}
			return response, err
		}))
	f.equal(f.content(f.get("/")), "v1")

	lingering := f.with(weft.Intercept(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		defer func() { <-reached }()
		return next.RoundTrip(r)
	}))
	ctx, cancel := context.WithCancel(f.Context())
	content := f.content(lingering.do(f.request("GET", "/", nil).WithContext(ctx)))
	cancel()
	close(resume)
	f.eventually(func() bool {
		content = f.content(f.get("/"))
		return content != "v1"
	})
	f.equal(content, "v2")
}

func TestAnInterceptorPassesOnAStrayPercentButNotLate(t *testing.T) {
	kept := make(chan http.RoundTripper, 1)
	f := serve(t, 1, func(w http.ResponseWriter, r *http.Request) { io.WriteString(w, r.RequestURI) },
		weft.Intercept(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
			kept <- next
			return next.RoundTrip(r)
		}))
	f.equal(f.content(f.get("/?share=100%")), "/?share=100%")
	_, err := (<-kept).RoundTrip(f.request("GET", "/", nil))
	f.is(err, weft.ErrState)
}
