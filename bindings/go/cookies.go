package weft

// #include "shim.h"
import "C"

import (
	"net/http"
	"net/url"
	"runtime"
	"time"
	"unsafe"
)

// Cookies keeps cookies in jar for every exchange, those of weft's own redirects and WebSockets
// included. They join a request's own. A [CookieJar] is the fastest. Leave the Jar of the
// http.Client unset.
func Cookies(jar http.CookieJar) Option {
	return func(c *config) {
		switch jar := jar.(type) {
		case nil:
			C.weft_client_builder_set_cookie_jar(c.builder, nil)
		case *CookieJar:
			C.weft_client_builder_set_cookie_jar(c.builder, jar.handle)
			runtime.KeepAlive(jar)
		default:
			tag := c.addPrompt(func(_ *trip, prompt *C.weft_prompt) error { return askJar(jar, prompt) })
			C.weft_client_builder_set_queue_cookie_hook(c.builder, c.queue(), tag)
		}
	}
}

func askJar(jar http.CookieJar, prompt *C.weft_prompt) error {
	target := goURL(C.weft_prompt_url(prompt))
	if C.weft_prompt_kind_of(prompt) == C.WEFT_PROMPT_SAVE_COOKIES {
		response := http.Response{Header: http.Header{"Set-Cookie": promptItems(prompt)}}
		jar.SetCookies(target, response.Cookies())
		return nil
	}
	return answerItems(prompt, jar.Cookies(target), func(c *http.Cookie) string {
		return (&http.Cookie{Name: c.Name, Value: c.Value, Quoted: c.Quoted}).String()
	})
}

// CookieJar is an [http.CookieJar] that knows the public suffixes and can be saved to a file.
type CookieJar struct{ handle *C.weft_cookie_jar }

// NewCookieJar makes an empty jar.
func NewCookieJar() (*CookieJar, error) {
	var handle *C.weft_cookie_jar
	if err := check(func(failure **C.weft_error) C.weft_status { return C.weft_cookie_jar_new(&handle, failure) }); err != nil {
		return nil, err
	}
	jar := &CookieJar{handle}
	runtime.AddCleanup(jar, func(h *C.weft_cookie_jar) { C.weft_cookie_jar_release(h) }, handle)
	return jar, nil
}

// SetCookies takes cookies as if u had sent them, and ignores those that it may not. One with a
// negative MaxAge removes its namesake.
func (j *CookieJar) SetCookies(u *url.URL, cookies []*http.Cookie) {
	defer runtime.KeepAlive(j)
	withURL(u.String(), func(parsed *C.weft_url) error {
		for _, cookie := range cookies {
			C.weft_cookie_jar_receive(j.handle, parsed, lend(cookie.String()), nil)
		}
		return nil
	})
}

// Cookies returns those to send to u, in order.
func (j *CookieJar) Cookies(u *url.URL) (cookies []*http.Cookie) {
	withURL(u.String(), func(parsed *C.weft_url) error {
		cookies = j.list(parsed)
		return nil
	})
	return cookies
}

// All returns every cookie, oldest first. A Domain that takes in subdomains starts with a dot.
func (j *CookieJar) All() []*http.Cookie { return j.list(nil) }

func (j *CookieJar) list(target *C.weft_url) (cookies []*http.Cookie) {
	defer runtime.KeepAlive(j)
	var list *C.weft_cookie_list
	if C.weft_cookie_jar_list(j.handle, target, &list) != C.WEFT_OK {
		return nil
	}
	defer C.weft_cookie_list_release(list)
	var count C.size_t
	first := C.weft_cookie_list_items(list, &count)
	for _, each := range unsafe.Slice(first, count) {
		cookies = append(cookies, goCookie(each))
	}
	return cookies
}

func goCookie(c C.weft_cookie) *http.Cookie {
	cookie := &http.Cookie{
		Name: text(c.name), Value: text(c.value), Domain: text(c.domain), Path: text(c.path),
		Secure: c.flags&C.WEFT_COOKIE_SECURE != 0, HttpOnly: c.flags&C.WEFT_COOKIE_HTTP_ONLY != 0,
	}
	if v := cookie.Value; len(v) > 1 && v[0] == '"' && v[len(v)-1] == '"' {
		cookie.Value, cookie.Quoted = v[1:len(v)-1], true
	}
	if c.flags&C.WEFT_COOKIE_SUBDOMAINS != 0 {
		cookie.Domain = "." + cookie.Domain
	}
	if c.expires_at != 0 {
		cookie.Expires = time.UnixMilli(int64(c.expires_at))
	}
	switch {
	case c.flags&C.WEFT_COOKIE_SAME_SITE_STRICT != 0:
		cookie.SameSite = http.SameSiteStrictMode
	case c.flags&C.WEFT_COOKIE_SAME_SITE_LAX != 0:
		cookie.SameSite = http.SameSiteLaxMode
	case c.flags&C.WEFT_COOKIE_SAME_SITE_NONE != 0:
		cookie.SameSite = http.SameSiteNoneMode
	}
	return cookie
}

// Clear removes every cookie.
func (j *CookieJar) Clear() {
	defer runtime.KeepAlive(j)
	C.weft_cookie_jar_clear(j.handle)
}

// Load adds the cookies of a Netscape cookie file. After [ErrInvalid], every good line is loaded.
func (j *CookieJar) Load(path string) error {
	defer runtime.KeepAlive(j)
	return check(func(failure **C.weft_error) C.weft_status {
		return C.weft_cookie_jar_load(j.handle, lend(path), failure)
	})
}

// Save replaces the file in one step with one that only its owner can read.
func (j *CookieJar) Save(path string) error {
	defer runtime.KeepAlive(j)
	return check(func(failure **C.weft_error) C.weft_status {
		return C.weft_cookie_jar_save(j.handle, lend(path), failure)
	})
}
