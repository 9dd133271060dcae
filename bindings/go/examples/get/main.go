// Command get prints the body of the URL in its argument.
package main

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"os"

	"example.com/weft"
)

func get(url string) error {
	transport, err := weft.New()
	if err != nil {
		return err
	}
	client := &http.Client{Transport: transport}
	response, err := client.Get(url)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if _, err := io.Copy(os.Stdout, response.Body); err != nil {
		return err
	}
	if response.StatusCode >= 400 {
		return fmt.Errorf("the server answered %s", response.Status)
	}
	return nil
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: get URL")
	}
	if err := get(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
