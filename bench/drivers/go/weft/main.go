// Command weft is the driver for weft's Go binding.
package main

import (
	"bench/workload"

	"example.com/weft"
)

func main() {
	o := workload.Parse()
	var options []weft.Option
	if o.CA != "" {
		options = append(options, weft.CAFile(o.CA))
	}
	if o.HTTP == 1 {
		options = append(options, weft.Protocols(weft.HTTP1Only))
	}
	transport := workload.Must(weft.New(options...))
	if o.Concurrency > o.Limit {
		transport.Dispatcher().SetMaxCalls(o.Limit)
	}
	workload.Measure(o, weft.Version(), transport)
}
