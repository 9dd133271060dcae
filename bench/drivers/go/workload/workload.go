// Package workload is what the Go drivers share: the command line, the requests, the checks and
// the report. A driver supplies only an http.RoundTripper. bench/README.md describes the protocol.
// Any failure ends the process.
package workload

import (
	"bytes"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// ReadSize is the buffer size for large bodies.
const ReadSize = 256 << 10

// Options is the command line.
type Options struct {
	URL, CA, Upload                                        string
	Post                                                   []byte
	Calls, Warmup, Concurrency, Limit, Paths, Expect, HTTP int
	Gzip                                                   bool
}

// Must returns value, or ends the process if err is set.
func Must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// Parse reads the command line.
func Parse() *Options {
	text := map[string]string{}
	for _, argument := range os.Args[1:] {
		key, value, _ := strings.Cut(argument, "=")
		text[key] = value
	}
	number := func(key string) int {
		value, err := strconv.Atoi(text[key])
		if err != nil {
			log.Fatalf("%s= needs a number", key)
		}
		return value
	}
	o := &Options{
		URL: text["url"], CA: text["ca"], Upload: text["upload"],
		Calls: number("calls"), Warmup: number("warmup"), Concurrency: number("concurrency"),
		Limit: number("limit"), Paths: number("paths"), Expect: number("expect"),
		HTTP: number("http"), Gzip: number("gzip") != 0,
	}
	if path := text["post"]; path != "" {
		o.Post = Must(os.ReadFile(path))
	}
	return o
}

func (o *Options) request(index int) *http.Request {
	url := o.URL + strconv.Itoa(index%o.Paths)
	var request *http.Request
	switch {
	case o.Post != nil:
		request = Must(http.NewRequest(http.MethodPost, url, bytes.NewReader(o.Post)))
	case o.Upload != "":
		file := Must(os.Open(o.Upload))
		request = Must(http.NewRequest(http.MethodPost, url, file))
		request.ContentLength = Must(file.Stat()).Size()
	default:
		request = Must(http.NewRequest(http.MethodGet, url, nil))
	}
	request.Header["Accept"] = []string{"application/json"}
	request.Header["Authorization"] = []string{"Bearer 6f1c0b9e4d7a42c8b35e90f1a7d2c4e8"}
	request.Header["User-Agent"] = []string{"inventory-sync/2.4 (linux; x86_64)"}
	if request.Body != nil {
		request.Header["Content-Type"] = []string{"application/octet-stream"}
	}
	return request
}

func (o *Options) fetch(client *http.Client, index int, buffers *sync.Pool) {
	response := Must(client.Do(o.request(index)))
	defer response.Body.Close()
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	size := 0
	for {
		n, err := response.Body.Read(*buffer)
		size += n
		if err == io.EOF {
			break
		}
		Must(n, err)
	}
	contentType := response.Header.Get("Content-Type")
	if response.StatusCode != 200 || response.ProtoMajor != o.HTTP || size != o.Expect || contentType == "" {
		log.Fatalf("wrong response: %s %s, %d bytes of %q", response.Proto, response.Status, size, contentType)
	}
}

// run makes the calls from one goroutine per concurrent call, and returns the seconds each took.
func (o *Options) run(client *http.Client, calls int) []float32 {
	latencies := make([]float32, calls)
	buffers := &sync.Pool{New: func() any {
		buffer := make([]byte, min(o.Expect+1, ReadSize))
		return &buffer
	}}
	var begun atomic.Int64
	var workers sync.WaitGroup
	for range min(o.Concurrency, calls) {
		workers.Go(func() {
			for index := int(begun.Add(1) - 1); index < calls; index = int(begun.Add(1) - 1) {
				started := time.Now()
				o.fetch(client, index, buffers)
				latencies[index] = float32(time.Since(started).Seconds())
			}
		})
	}
	workers.Wait()
	return latencies
}

func cpuSeconds() float64 {
	var usage syscall.Rusage
	Must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) * 1e-9
}

func peakKiB() int {
	_, rest, _ := strings.Cut(string(Must(os.ReadFile("/proc/self/status"))), "VmHWM:")
	return Must(strconv.Atoi(strings.Fields(rest)[0]))
}

// Measure runs the warm-up and the measured calls through transport, and prints the report.
func Measure(o *Options, version string, transport http.RoundTripper) {
	// Memory is traded for CPU, except in a burst, where memory is compared.
	if o.Concurrency <= o.Limit {
		debug.SetGCPercent(400)
	}
	client := &http.Client{Transport: transport}
	o.run(client, o.Warmup)

	cpu, started := cpuSeconds(), time.Now()
	latencies := o.run(client, o.Calls)
	wall, cpu := time.Since(started).Seconds(), cpuSeconds()-cpu

	slices.Sort(latencies)
	Must(0, json.NewEncoder(os.Stdout).Encode(map[string]any{
		"wall": wall, "cpu": cpu, "p50": latencies[o.Calls/2], "p99": latencies[o.Calls*99/100],
		"peak_kib": peakKiB(), "version": version,
	}))
}
