// A chain of goroutines, each of which passes numbers on to the next.
package main

import (
	"fmt"
	"os"
	"strconv"
)

func relay(from <-chan int, to chan<- int) {
	for number := range from {
		to <- number + 1
	}
}

func main() {
	count, _ := strconv.Atoi(os.Args[1])
	first := make(chan int)
	last := first
	for i := 0; i < count; i++ {
		next := make(chan int)
		go relay(last, next)
		last = next
	}
	sum := 0
	for round := 0; round < 20; round++ {
		first <- round
		sum += <-last
	}
	fmt.Println(sum)
}
