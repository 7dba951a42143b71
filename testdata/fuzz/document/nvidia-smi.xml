<?xml version="1.0" ?>
<nvidia_smi_log><driver_version>535.54.03</driver_version><attached_gpus>2</attached_gpus>
<gpu id="00000000:01:00.0"><product_name>Tesla T4</product_name>
<fb_memory_usage><total>15360 MiB</total></fb_memory_usage></gpu>
<gpu id=""><product_name>NVIDIA L4</product_name></gpu></nvidia_smi_log>
