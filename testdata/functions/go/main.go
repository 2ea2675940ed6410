// A KRM function with no SDK: it replaces HOST_HERE by its argument.
package main

import (
	"bytes"
	"io"
	"os"
	"time"
)

func main() {
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		panic(err)
	}
	// Go's scheduler sleeps through WASI.
	time.Sleep(time.Millisecond)
	os.Stdout.Write(bytes.ReplaceAll(input, []byte("HOST_HERE"), []byte(os.Args[1])))
}
