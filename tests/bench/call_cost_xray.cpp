// Starts XRay's flight data recorder, with room for a whole run.

#include <xray/xray_interface.h>
#include <xray/xray_log_interface.h>

#include <cstdlib>

namespace {

const bool kIsRecording = [] {
  if (__xray_log_select_mode("xray-fdr") != XRAY_REGISTRATION_OK ||
      __xray_log_init_mode("xray-fdr",
                           "func_duration_threshold_us=0:buffer_size=1048576:buffer_max=256") !=
          XRAY_LOG_INITIALIZED) {
    std::abort();
  }
  return __xray_patch() == SUCCESS;
}();

}  // namespace
