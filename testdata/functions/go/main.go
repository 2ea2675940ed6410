// A KRM function with the standard library alone, for `input: json` and `readFolder: true`.
// It sets `data.host` in each ConfigMap to the content of the file that its argument names.
package main

import (
	"encoding/json"
	"log"
	"os"
	"time"
)

func main() {
	var list struct {
		APIVersion string           `json:"apiVersion"`
		Kind       string           `json:"kind"`
		Items      []map[string]any `json:"items"`
	}
	decoder := json.NewDecoder(os.Stdin)
	decoder.UseNumber()
	if err := decoder.Decode(&list); err != nil {
		log.Fatal(err)
	}
	host, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	// Go's scheduler sleeps through WASI.
	time.Sleep(time.Millisecond)
	for _, item := range list.Items {
		if data, ok := item["data"].(map[string]any); ok && item["kind"] == "ConfigMap" {
			data["host"] = string(host)
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(list); err != nil {
		log.Fatal(err)
	}
}
