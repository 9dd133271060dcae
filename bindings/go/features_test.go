package weft_test

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/weft"
)

func (f *fixture) report() (report weft.Report) {
	ctx := weft.WithCallOptions(f.Context(), weft.CallOptions{Report: func(r weft.Report) { report = r }})
	f.equal(f.content(f.do(f.request("GET", "/", nil).WithContext(ctx))), "hello")
	return report
}

func TestTheCacheAndReports(t *testing.T) {
	overBoth(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=3600")
		hello(w, r)
	}, func(f *fixture) {
		cache := must(weft.OpenCache(weft.CacheOptions{Directory: f.TempDir()}))
		f = f.with(weft.UseCache(cache))
		miss := f.report()
		attempt := miss.Attempts[0]
		f.equal([]any{miss.Cache, miss.RemoteAddress, attempt.Acquisition, attempt.StatusCode},
			[]any{weft.CacheMiss, f.Listener.Addr().String(), weft.AcquiredDialed, 200})
		f.equal(0 < attempt.ConnectEnd && attempt.ConnectEnd <= attempt.ResponseEnd, true)
		f.equal(f.report().Cache, weft.CacheHit)
		f.equal(cache.Flush(), nil)
		f.equal(cache.Stats().Hits, uint64(1))
		f.equal(must(cache.URLs()), []string{f.URL + "/"})
		f.equal(cache.Clear(), nil)
		f.equal(len(must(cache.URLs())), 0)
	})
}

func TestCallOptionsDoNotReachAHooksOwnCalls(t *testing.T) {
	f, reports := serve(t, 1, hello), 0
	hooked := f.with(weft.Intercept(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		must(f.transport.RoundTrip(r)).Body.Close()
		return next.RoundTrip(r)
	}))
	ctx := weft.WithCallOptions(f.Context(), weft.CallOptions{Report: func(weft.Report) { reports++ }})
	f.content(hooked.do(f.request("GET", "/", nil).WithContext(ctx)))
	f.equal(reports, 1)
}

func TestDispatcherLimits(t *testing.T) {
	idle, queued := make(chan bool, 1), make(chan bool, 1)
	f := serve(t, 2, stall, weft.OnIdle(func() { idle <- true }), weft.Listen(func(n weft.Notice) {
		if n.Name == "queue_start" {
			queued <- true
		}
	}))
	dispatcher, failures := f.transport.Dispatcher(), make(chan error)
	dispatcher.SetMaxCalls(1)
	dispatcher.SetMaxQueuedCalls(1)
	for range 2 {
		go func() {
			_, err := f.transport.RoundTrip(f.request("GET", "/", nil))
			failures <- err
		}()
	}
	<-queued
	f.equal([]int{dispatcher.RunningCalls(), dispatcher.QueuedCalls()}, []int{1, 1})
	f.fails(f.request("GET", "/", nil), weft.ErrQueueFull)
	dispatcher.CancelAll()
	f.is(<-failures, weft.ErrCanceled)
	f.is(<-failures, weft.ErrCanceled)
	<-idle
}

func TestBackoffLogAndRecording(t *testing.T) {
	var requests atomic.Int32
	log, har := must(os.Create(t.TempDir()+"/log")), must(weft.NewHAR(weft.HAROptions{}))
	defer log.Close()
	f := serve(t, 1, func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 1 {
			w.WriteHeader(503)
		}
	}, weft.Backoff(weft.BackoffPolicy{Retries: 1, FirstDelay: time.Millisecond}), weft.Record(har),
		weft.Log(log, weft.LogOptions{Secrets: weft.Secrets{Hide: []string{"key"}}}))
	f.equal(f.get("/path?key=sesame").StatusCode, 200)

	logged := string(must(os.ReadFile(log.Name())))
	f.equal(strings.Contains(logged, "/path?key=") && !strings.Contains(logged, "sesame"), true)
	var exported strings.Builder
	var parsed struct{ Log struct{ Entries []any } }
	must(har.WriteTo(&exported))
	f.equal(json.Unmarshal([]byte(exported.String()), &parsed), nil)
	f.equal(len(parsed.Log.Entries), 2)
}

func (f *fixture) requestWith(options weft.CallOptions, method, path string, body io.Reader) *http.Request {
	return f.request(method, path, body).WithContext(weft.WithCallOptions(f.Context(), options))
}

func TestCacheKeys(t *testing.T) {
	var count atomic.Int32
	cache := must(weft.OpenCache(weft.CacheOptions{}))
	f := serve(t, 1, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=3600")
		fmt.Fprint(w, count.Add(1))
	}, weft.UseCache(cache))
	var answers string
	for _, user := range []string{"ada", "bob", "ada"} {
		answers += f.content(f.do(f.requestWith(weft.CallOptions{CachePartition: user}, "GET", "/", nil)))
	}
	for range 2 {
		answers += f.content(f.do(f.requestWith(weft.CallOptions{CacheURL: f.URL + "/key"}, "POST", "/search", nil)))
	}
	f.equal(answers, "12133")
	f.equal(cache.Remove(f.URL), nil)
	f.equal(must(cache.URLs()), []string{f.URL + "/key"})
	f.is(cache.Remove("nonsense"), weft.ErrURL)
	_, err := weft.OpenCache(weft.CacheOptions{Directory: f.file(nil)})
	f.is(err, weft.ErrFile)
}

func TestCompression(t *testing.T) {
	overBoth(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", r.Header.Get("Content-Encoding"))
		echo(w, r)
	}, func(f *fixture) {
		send := func(options weft.CallOptions) *http.Response {
			request := f.requestWith(options, "POST", "/", strings.NewReader(large))
			request.Header.Set("Accept-Encoding", "gzip")
			return f.do(request)
		}
		packed := f.content(send(weft.CallOptions{GzipBody: true}))
		f.equal(string(must(io.ReadAll(must(gzip.NewReader(strings.NewReader(packed)))))), large)
		f.equal(f.content(send(weft.CallOptions{GzipBody: true, AlwaysDecode: true})), large)

		f = f.with(weft.MaxResponseBytes(100_000))
		response, err := f.transport.RoundTrip(f.requestWith(weft.CallOptions{GzipBody: true}, "POST", "/", strings.NewReader(large)))
		if err == nil {
			_, err = io.ReadAll(response.Body)
		}
		f.is(err, weft.ErrLimit)
	})
}

func TestADuplexCallNeedsHTTP2(t *testing.T) {
	overBoth(t, func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		echo(w, r)
	}, func(f *fixture) {
		reader, writer := io.Pipe()
		request := f.requestWith(weft.CallOptions{Duplex: true}, "POST", "/", reader)
		if f.major == 1 {
			f.fails(request, weft.ErrProtocol)
			return
		}
		response := f.do(request)
		io.WriteString(writer, "late")
		writer.Close()
		f.equal(f.content(response), "late")
	})
}

func TestOnlyAnIdempotentCallGoesAgain(t *testing.T) {
	var drop atomic.Bool
	f := serve(t, 1, func(http.ResponseWriter, *http.Request) {
		if drop.Swap(false) {
			panic(http.ErrAbortHandler)
		}
	})
	onADyingConnection := func(f *fixture, options weft.CallOptions) error {
		f.get("/")
		drop.Store(true)
		_, err := f.transport.RoundTrip(f.requestWith(options, "POST", "/", nil))
		return err
	}
	f.equal(onADyingConnection(f, weft.CallOptions{}).(*weft.Error).Delivery.String(), "maybe_processed")
	f.equal(onADyingConnection(f, weft.CallOptions{Idempotent: true}), nil)
	f.is(onADyingConnection(f.with(weft.RetryOnFailure(false)), weft.CallOptions{Idempotent: true}), weft.ErrConnectionLost)
}

func TestRedirectsAndCredentials(t *testing.T) {
	plain := serve(t, 1, func(w http.ResponseWriter, r *http.Request) {
		io.WriteString(w, r.UserAgent()+" "+r.Header.Get("Authorization"))
	}, weft.UserAgent("me/1"))
	f := serve(t, 2, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, map[string]string{"/": plain.URL, "/loop": "/loop"}[r.URL.Path], 302)
	}, weft.FollowRedirects(true), weft.MaxFollowUps(2))
	f.equal(f.get("/").StatusCode, 302)
	f.equal(f.with(weft.FollowInsecureRedirects(true)).get("/").Request.URL.String(), plain.URL+"/")
	f.fails(f.request("GET", "/loop", nil), weft.ErrFollowUps)

	f.equal(f.content(plain.with(weft.BasicCredentials(plain.URL, "ada", "secret")).get("/")), "me/1 Basic YWRhOnNlY3JldA==")
	f.equal(f.content(plain.with(weft.BearerToken(plain.URL, "key")).get("/")), "me/1 Bearer key")
	f.equal(f.content(plain.with(weft.BearerToken(f.URL, "key")).get("/")), "me/1 ")
}
