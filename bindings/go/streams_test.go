package weft_test

import (
	"context"
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/weft"
)

// echoFrames sends each short frame back, the close frame too, and ignores pings.
func echoFrames(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/" {
		http.NotFound(w, r)
		return
	}
	conn, in, _ := http.NewResponseController(w).Hijack()
	defer conn.Close()
	accept := sha1.Sum([]byte(r.Header.Get("Sec-WebSocket-Key") + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"))
	fmt.Fprintf(conn, "HTTP/1.1 101 OK\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: %s\r\n\r\n",
		base64.StdEncoding.EncodeToString(accept[:]))
	for head := make([]byte, 6); head[0] != 0x88; {
		if _, err := io.ReadFull(in, head); err != nil {
			return
		}
		payload := make([]byte, head[1]&0x7f)
		io.ReadFull(in, payload)
		for i := range payload {
			payload[i] ^= head[2+i%4]
		}
		if head[0] != 0x89 {
			conn.Write(append([]byte{head[0], byte(len(payload))}, payload...))
		}
	}
}

func TestWebSocket(t *testing.T) {
	overBoth(t, echoFrames, func(f *fixture) {
		ctx, address := f.Context(), "ws"+strings.TrimPrefix(f.URL, "http")
		_, err := f.transport.DialWebSocket(ctx, address+"/missing", nil)
		f.equal(err.(*weft.Error).Code, int64(404))

		socket := must(f.transport.DialWebSocket(ctx, address, nil))
		brief, cancel := context.WithTimeout(ctx, time.Millisecond)
		defer cancel()
		_, _, err = socket.Receive(brief)
		f.is(err, context.DeadlineExceeded)

		f.equal(socket.Send(ctx, weft.TextMessage, []byte("héllo")), nil)
		kind, message, err := socket.Receive(ctx)
		f.equal([]any{kind, string(message), err}, []any{weft.TextMessage, "héllo", nil})
		f.equal(socket.Close(ctx, weft.CloseNormal, "bye"), nil)
		_, _, err = socket.Receive(ctx)
		f.equal(err, &weft.CloseError{Code: weft.CloseNormal, Reason: "bye"})
		f.is(err, io.EOF)
	})
}

func TestEventSource(t *testing.T) {
	overBoth(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		switch {
		case r.URL.Path == "/head":
			stall(w, r)
		case r.Header.Get("Last-Event-ID") == "":
			io.WriteString(w, "retry: 1\nid: 1\ndata: a\n\nevent: tick\ndata: b\n\n")
		default:
			w.WriteHeader(204)
		}
	}, func(f *fixture) {
		source := must(f.transport.OpenEventSource(f.request("GET", "/", nil), &weft.EventSourceOptions{Reconnect: true}))
		defer source.Close()
		var events []weft.Event
		for event, err := range source.All() {
			events = append(events, must(event, err))
		}
		f.equal(events, []weft.Event{{Type: "message", Data: "a", ID: "1"}, {Type: "tick", Data: "b", ID: "1"}})
		wait, asked := source.Retry()
		f.equal([]any{wait, asked}, []any{time.Millisecond, true})

		silent := must(f.transport.OpenEventSource(f.request("GET", "/head", nil), nil))
		time.AfterFunc(time.Millisecond, func() { silent.Close() })
		_, err := silent.Receive()
		f.is(err, weft.ErrCanceled)
	})
}

func TestStreamsKeepToTheirLimits(t *testing.T) {
	f := serve(t, 1, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		switch r.URL.Path {
		case "/head":
			stall(w, r)
		case "/event":
			io.WriteString(w, "data: "+large+"\n\n")
		default:
			echoFrames(w, r)
		}
	})
	ctx := f.Context()
	_, err := must(f.transport.OpenEventSource(f.request("GET", "/event", nil), &weft.EventSourceOptions{MaxEventBytes: 9})).Receive()
	f.is(err, weft.ErrLimit)
	_, err = must(f.transport.OpenEventSource(f.request("GET", "/head", nil), &weft.EventSourceOptions{IdleTimeout: time.Millisecond})).Receive()
	f.is(err, weft.ErrTimeout)
	_, err = f.transport.OpenEventSource(f.request("POST", "/", io.MultiReader()), &weft.EventSourceOptions{Reconnect: true})
	f.is(err, weft.ErrInvalid)

	socket := must(f.transport.DialWebSocket(ctx, f.URL, &weft.WebSocketOptions{MaxMessageBytes: 2, DisableCompression: true}))
	f.is(socket.Send(ctx, weft.TextMessage, []byte{255}), weft.ErrInvalid)
	f.equal(socket.Send(ctx, weft.BinaryMessage, []byte("long")), nil)
	_, _, err = socket.Receive(ctx)
	f.is(err, weft.ErrLimit)
	_, err = f.transport.DialWebSocket(ctx, "ftp://weft.test/", nil)
	f.is(err, weft.ErrURL)

	_, _, err = must(f.with(weft.PingInterval(time.Millisecond)).transport.DialWebSocket(ctx, f.URL, nil)).Receive(ctx)
	f.is(err, weft.ErrTimeout)
}

// refusals opens each kind of stream, and checks the response that refuses it.
func (f *fixture) refusals(ctx context.Context, path string, check func(*http.Response)) {
	_, err := f.transport.DialWebSocket(ctx, f.URL+path, nil)
	check(err.(*weft.Error).Response)
	_, err = f.transport.OpenEventSource(f.request("GET", path, nil).WithContext(ctx), nil)
	check(err.(*weft.Error).Response)
}

func TestARefusalHasItsResponse(t *testing.T) {
	var hangUps atomic.Int32
	overBoth(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Retry-After", "7")
		w.WriteHeader(429)
		if r.URL.Path == "/head" {
			stall(w, r)
			hangUps.Add(1)
		} else {
			io.WriteString(w, large)
		}
	}, func(f *fixture) {
		f.refusals(f.Context(), "/", func(r *http.Response) {
			runtime.GC()
			f.equal([]any{r.StatusCode, r.Header.Get("Retry-After"), f.content(r)}, []any{429, "7", large})
		})
		f.refusals(f.Context(), "/head", func(r *http.Response) { r.Body.Close() })
		f.eventually(func() bool { return hangUps.CompareAndSwap(2, 0) })

		f.refusals(f.Context(), "/head", func(*http.Response) {})
		f.eventually(func() bool {
			runtime.GC()
			return hangUps.CompareAndSwap(2, 0)
		})

		var bodies []io.Reader
		ctx, cancel := context.WithCancel(f.Context())
		f.refusals(ctx, "/head", func(r *http.Response) { bodies = append(bodies, r.Body) })
		time.AfterFunc(time.Millisecond, cancel)
		for _, body := range bodies {
			_, err := io.ReadAll(body)
			f.is(err, context.Canceled)
		}
		f.eventually(func() bool { return hangUps.CompareAndSwap(2, 0) })
	})
}

func TestAnEndedSocketStillAnswers(t *testing.T) {
	f := serve(t, 1, echoFrames)
	ctx := f.Context()
	socket := must(f.transport.DialWebSocket(ctx, f.URL, nil))
	for _, text := range []string{"a", "b"} {
		f.equal(socket.Send(ctx, weft.TextMessage, []byte(text)), nil)
	}
	for range 2 {
		f.equal(socket.Close(ctx, weft.CloseNormal, "bye"), nil)
		socket.Cancel()
	}
	f.is(socket.Send(ctx, weft.TextMessage, nil), weft.ErrState)
	for _, text := range []string{"a", "b"} {
		kind, message, err := socket.Receive(ctx)
		f.equal([]any{kind, string(message), err}, []any{weft.TextMessage, text, nil})
	}
	_, _, err := socket.Receive(ctx)
	f.equal(err, &weft.CloseError{Code: weft.CloseNormal, Reason: "bye"})

	socket = must(f.transport.DialWebSocket(ctx, f.URL, nil))
	time.AfterFunc(time.Millisecond, socket.Cancel)
	for range 2 {
		_, _, err = socket.Receive(ctx)
		f.is(err, weft.ErrCanceled)
		socket.Cancel()
	}
	f.is(socket.Send(ctx, weft.TextMessage, nil), weft.ErrCanceled)
}

func TestAClosedEventSourceStillAnswers(t *testing.T) {
	f := serve(t, 1, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		io.WriteString(w, "retry: 7\ndata: a\n\ndata: b\n\n")
	})
	source := must(f.transport.OpenEventSource(f.request("GET", "/", nil), nil))
	f.equal(must(source.Receive()).Data, "a")
	for range 2 {
		source.Close()
		_, err := source.Receive()
		f.is(err, weft.ErrCanceled)
		wait, asked := source.Retry()
		f.equal([]any{wait, asked}, []any{7 * time.Millisecond, true})
	}
}
