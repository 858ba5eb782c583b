// RUN: %trace -O1 %s | FileCheck %s
// The same for AArch64, where bool has no zeroext.
// RUN: %trace -O1 --target=aarch64-linux-gnu %s | FileCheck %s

// CHECK: @heddle.catalog = {{.*}}[0,0,[[#@LINE+16]],10,1]
// CHECK: @llvm.global_ctors = {{.*}} i32 1, ptr @heddle.register

_Bool door_push(void* door);
int door_make(void** door);
int door_push64(void* door);

// CHECK-LABEL: define {{.*}} @push(
// CHECK: load atomic i32, ptr @heddle.module
// CHECK: notail call i64 @heddle_enter_v2(ptr {{.*}}@heddle.module, i64 0,
// CHECK: call {{.*}} @door_push(
// CHECK: notail call void @heddle_leave_v2(
// CHECK: ret
//
//
_Bool push(void* door) {
  return door_push(door);
}

// An out-parameter is read only after the call, and only if the call succeeded.
// CHECK-LABEL: define {{.*}} @make(
// CHECK-NOT: load ptr
// CHECK: [[STATUS:%.*]] = {{.*}}call i32 @door_make(
// CHECK: icmp {{eq|ne}} i32 [[STATUS]], 0
// CHECK: br i1
// CHECK: load ptr, ptr %0
int make(void** door) { return door_make(door); }

// CHECK-LABEL: define {{.*}} @similar_name(
// CHECK-NOT: heddle
// CHECK: ret
int similar_name(void* door) { return door_push64(door); }

// CHECK-LABEL: define {{.*}} @forward(
// CHECK-NOT: musttail
// CHECK: @heddle_leave_v2(
_Bool forward(void* door) { __attribute__((musttail)) return door_push(door); }
