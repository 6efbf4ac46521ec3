// A read waits in the poller and holds no thread. Its deadline is a timer like any other.
package main

import (
	"fmt"
	"log"
	"os"
	"time"
)

func main() {
	reader, writer, err := os.Pipe()
	if err != nil {
		log.Fatal(err)
	}
	buffer := make([]byte, 64)

	reader.SetReadDeadline(time.Now().Add(10 * time.Millisecond))
	_, err = reader.Read(buffer)
	fmt.Println("nobody writes:", err)

	reader.SetReadDeadline(time.Now().Add(time.Minute))
	time.AfterFunc(10*time.Millisecond, func() { writer.WriteString("in time") })
	n, _ := reader.Read(buffer)
	fmt.Println("somebody writes:", string(buffer[:n]))
}
