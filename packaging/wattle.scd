# OUTPUT

Output is text for people. *--json* FILE, *--csv* FILE and *--html* FILE write
the same result; a FILE of - is standard output, and replaces the text. An input
of - is standard input. Files are written whole or not at all.

# EXIT STATUS

*0*
	done

*1*
	failed

*2*
	bad usage or input

*3*
	no usable sensor, or no permission to read one

*4*
	a regression that *--fail-if-worse* asked to fail on

*wattle run* returns its command's status, and 125, 126 and 127 as *env*(1) does.

# ENVIRONMENT

*WATTLE_STORE*
	the file of past runs, by default _wattle/runs.db_ under *XDG_DATA_HOME*

*WATTLE_SYSFS*
	replaces _/sys_, and turns perf events off

*WATTLE_NVML*
	the NVML library

*NO_COLOR*
	turns colour off

# SEE ALSO

*wattle-exporter*(1), *wattle-load*(1), and the manual in _share/doc/wattle_.
