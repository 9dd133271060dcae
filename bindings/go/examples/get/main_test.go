package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
)

func Example() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			w.WriteHeader(404)
		}
		io.WriteString(w, "body\n")
	}))
	defer server.Close()
	fmt.Println(get(server.URL))
	fmt.Println(get(server.URL + "/missing"))
	// Output:
	// body
	// <nil>
	// body
	// the server answered 404 Not Found
}
