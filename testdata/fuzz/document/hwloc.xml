<topology version="2.0">
<object type="Package" cpuset="0x1,,0x3" nodeset="0x2"><object type="Bridge">
<object type="PCIDev" pci_busid="0000:04:00.0" pci_type="0302 [10de:1db1] [10de:1212] a1">
  <object type="OSDev" name="cuda0"><info name="CUDAMultiProcessors" value="80"/></object>
  <object type="OSDev" name="nvml0" gp_index="7"/></object>
<object type="PCIDev" pci_busid="0000:05:00.0" pci_type="0302 [10de:1db1] [10de:1212] a1">
  <object type="OSDev" name="cuda1"/><object type="OSDev" name="nvml1" gp_index="8"/></object>
<object type="PCIDev" pci_busid="0000:06:00.0" pci_type="0200 [8086:1521] [8086:0000] 01"/>
</object></object>
<distances2 name="NVLinkBandwidth"><indexes>7 8</indexes><u64values>9 75000 75000 9</u64values></distances2>
</topology>
