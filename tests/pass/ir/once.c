// Neither repeated flags nor a second compilation doubles the probes.
// RUN: %trace $(heddle flags --compile --api %S/api.toml) %s >%t.ll
// RUN: FileCheck %s <%t.ll
// RUN: %trace %t.ll | FileCheck %s
//
// A file with no described call is left alone, and so is assembly.
// RUN: %trace -DNOTHING %s | not grep heddle_
// RUN: echo nop >%t.s
// RUN: clang-19 -Werror $(heddle flags --api %S/api.toml) -c %t.s -o %t.o

// CHECK: call i64 @heddle_enter_v2(
// CHECK-NOT: call i64 @heddle_enter_v2(
#ifndef NOTHING
void* door_open(void);
void* open_one(void) { return door_open(); }
#endif
