"""What Binder adds to the server: kernels whose tabs were closed give back their memory."""

import os
import sys

sys.path.append(os.path.join(os.environ["LAB_ROOT"], "src", "tools"))

c = get_config()
c.ServerApp.kernel_manager_class = "frugal_kernels.FrugalKernelManager"
