// An HTTP server with timeouts, optional TLS and a graceful shutdown on SIGINT or SIGTERM.
//
//	./dev run examples/http_server.go [-listen ADDRESS] [-cert FILE -key FILE]
//	curl localhost:8080/hello/you
//	curl localhost:8080/wait/3s
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"
)

func hello(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	fmt.Fprintf(w, "hello, %s, over %s\n", r.PathValue("name"), r.Proto)
}

func wait(w http.ResponseWriter, r *http.Request) {
	delay, err := time.ParseDuration(r.PathValue("delay"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	select {
	case <-time.After(delay):
		fmt.Fprintln(w, "waited", delay)
	case <-r.Context().Done():
	}
}

func main() {
	address := flag.String("listen", "127.0.0.1:8080", "where to listen; port 0 picks a free one")
	cert := flag.String("cert", "", "certificate file, for TLS")
	key := flag.String("key", "", "its private key file")
	flag.Parse()

	routes := http.NewServeMux()
	routes.HandleFunc("GET /hello/{name}", hello)
	routes.Handle("GET /wait/{delay}", http.TimeoutHandler(http.HandlerFunc(wait), time.Second, "too slow\n"))
	server := &http.Server{
		Handler:      routes,
		ReadTimeout:  30 * time.Second,
		WriteTimeout: 30 * time.Second,
		IdleTimeout:  time.Minute,
	}

	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("listening on", listener.Addr())
	failed := make(chan error, 1)
	go func() {
		if *cert != "" || *key != "" {
			failed <- server.ServeTLS(listener, *cert, *key)
		} else {
			failed <- server.Serve(listener)
		}
	}()

	select {
	case err := <-failed:
		log.Fatal(err)
	case <-interrupted.Done():
	}
	stop() // A second signal ends the program at once.
	patience, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if err := server.Shutdown(patience); err != nil {
		log.Fatal(err)
	}
	fmt.Println("shut down")
}
