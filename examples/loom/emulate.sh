#!/bin/sh
# Runs an ELF file on an emulated Cortex-M4, with its UART on standard output. Time follows the
# instructions, so every run is the same.
exec qemu-system-arm -M mps2-an386 -display none -monitor none \
  -chardev file,id=line,path=/dev/stdout,append=on -serial chardev:line -semihosting -icount shift=10 -kernel "$1"
