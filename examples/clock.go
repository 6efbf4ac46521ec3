// Reading, formatting and parsing the time.
package main

import (
	"fmt"
	"log"
	"time"
)

func main() {
	now := time.Now()
	fmt.Println("now:", now.Format(time.DateTime), "or", now.Unix(), "seconds since 1970")

	beijing := time.FixedZone("CST", 8*60*60)
	fmt.Println("built:", time.Date(2024, time.March, 1, 9, 30, 0, 0, beijing).Unix())

	// Without a zone, Parse assumes UTC.
	parsed, err := time.Parse(time.DateTime, "2024-03-01 09:30:00")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("parsed:", parsed.Unix())
}
