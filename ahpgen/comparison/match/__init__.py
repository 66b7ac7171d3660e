"""Which old thing is which new one."""
