PICKS ?= 20000
SEED ?= 1
# One of faults/, to plant in the controller.
FAULT ?=

CFLAGS = -O2 -g -Wall -Wextra -Werror -DPICKS=$(PICKS) -DSEED=$(SEED)
CPU = -mcpu=cortex-m4 -mthumb -mfloat-abi=soft
COMPILE = clang-19 --target=thumbv7em-none-eabi $(CPU) -fshort-enums -ffunction-sections -fomit-frame-pointer \
	-isystem /usr/lib/picolibc/arm-none-eabi/include $(CFLAGS) -c
LINK = arm-none-eabi-gcc $(CPU) --specs=picolibc.specs --oslib=semihost -Wl,-z,noexecstack \
	-Wl,--defsym=__flash=0,--defsym=__flash_size=4M,--defsym=__ram=0x20000000,--defsym=__ram_size=4M
FIRMWARE = planted.c machine.c board_mps2.c

traced.elf: planted.c
	$(COMPILE) $$(heddle flags --compile --api loom.toml) $(FIRMWARE) trace.c
	$(LINK) $(FIRMWARE:.c=.o) trace.o -o $@

enforced.elf: planted.c monitor.h
	$(COMPILE) $$(heddle flags --compile --api loom.toml --monitor monitor.h) $(FIRMWARE) enforce.c
	$(LINK) $(FIRMWARE:.c=.o) enforce.o -o $@

host: planted.c
	clang-19 $(CFLAGS) $$(heddle flags --api loom.toml) planted.c machine.c board_host.c -o $@

planted.c:
	{ echo '#line 1 "controller.c"'; sed $(if $(FAULT),-f faults/$(FAULT).sed,'') controller.c; } >$@

# The targets share their objects, and depend on the variables.
.PHONY: planted.c
.NOTPARALLEL:
