// C blocks that move between goroutines, under preemption signals and a profiler, and a fault that Go recovers from.
package main

// #include <stdlib.h>
// #include <string.h>
import "C"

import (
	"fmt"
	"io"
	"os/exec"
	"os/user"
	"runtime"
	"runtime/pprof"
	"sync"
	"unsafe"
)

func readThrough(pointer *int) (problem interface{}) {
	defer func() { problem = recover() }()
	return *pointer
}

func main() {
	pprof.StartCPUProfile(io.Discard)
	defer pprof.StopCPUProfile()

	texts := make(chan *C.char, 256)
	var makers sync.WaitGroup
	for maker := 0; maker < 32; maker++ {
		makers.Add(1)
		go func(maker int) {
			defer makers.Done()
			if maker%4 == 0 {
				runtime.LockOSThread() // the thread ends with the goroutine
			}
			for index := 0; index < 5000; index++ {
				texts <- C.CString(fmt.Sprint(maker * index))
			}
		}(maker)
	}
	go func() {
		makers.Wait()
		close(texts)
	}()
	total := 0
	for text := range texts {
		total += int(C.strlen(text))
		C.free(unsafe.Pointer(text))
	}
	root, _ := user.LookupId("0")
	fmt.Println(total, root.Username, readThrough(nil), exec.Command("false").Run())
}
