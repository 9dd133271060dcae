package weft_test

import (
	"flag"
	"io"
	"net/http"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/weft"
)

var soak = flag.Bool("soak", false, "run the test that makes a million calls")

func processStatus(name string) int {
	_, rest, _ := strings.Cut(string(must(os.ReadFile("/proc/self/status"))), "\n"+name+":")
	return must(strconv.Atoi(strings.Fields(rest)[0]))
}

func concurrently(count int, run func()) {
	var group sync.WaitGroup
	for range count {
		group.Add(1)
		go func() {
			defer group.Done()
			run()
		}()
	}
	group.Wait()
}

func TestTenThousandCallsInFlightNeedFewThreads(t *testing.T) {
	const calls = 10_000
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	before := processStatus("Threads")
	var arrived, answered, threads atomic.Int64
	all := make(chan struct{})
	f := serve(t, 2, func(w http.ResponseWriter, r *http.Request) {
		if arrived.Add(1) == calls {
			threads.Store(int64(processStatus("Threads") - before))
			close(all)
		}
		<-all
	})
	concurrently(calls, func() {
		if response, err := f.transport.RoundTrip(f.request("GET", "/", nil)); err == nil && response.StatusCode == 200 {
			answered.Add(1)
		}
	})
	f.equal(answered.Load(), int64(calls))
	if t.Logf("%d more threads", threads.Load()); threads.Load() > 16 {
		t.Fail()
	}
}

func TestAnUnreachableTransportClosesItsConnections(t *testing.T) {
	var closed atomic.Bool
	f := serve(t, 1, func(w http.ResponseWriter, r *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		io.WriteString(conn, "HTTP/1.1 204 No Content\r\n\r\n")
		io.Copy(io.Discard, conn)
		closed.Store(true)
	})
	func() {
		var cyclic *weft.Transport
		cyclic = must(weft.New(weft.Intercept(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
			runtime.KeepAlive(cyclic)
			return next.RoundTrip(r)
		})))
		must(cyclic.RoundTrip(f.request("GET", "/", nil)))
	}()
	f.eventually(func() bool {
		runtime.GC()
		return closed.Load()
	})
}

func TestMemoryStaysFlatOverAMillionCalls(t *testing.T) {
	if !*soak {
		t.Skip("needs -soak")
	}
	plain := serve(t, 2, echo)
	hooked := plain.with(weft.Intercept(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		return next.RoundTrip(r)
	}))
	resident := func(calls int) int {
		concurrently(100, func() {
			for i := range calls / 100 {
				f, body := plain, io.Reader(strings.NewReader("content"))
				if i%5 == 0 {
					f = hooked
				}
				if i%7 == 0 {
					body = io.MultiReader(body)
				}
				f.equal(f.content(f.do(f.request("POST", "/", body))), "content")
			}
		})
		return processStatus("VmRSS")
	}
	early, late := resident(100_000), resident(900_000)
	if t.Logf("%d KiB, then %d KiB", early, late); late > early+8<<10 {
		t.Fail()
	}
}
