wattle-load(1)

# NAME

wattle-load, wattle-load-cuda - reference workloads for energy studies

# SYNOPSIS

*wattle-load* sizes|run [FAMILY...] [OPTIONS]

*wattle-load* check|serve [OPTIONS]

# DESCRIPTION

Five kinds of training step, sized to the same number of FLOPs, and a fixed
reference kernel. The families are dense, conv, recurrent, embedding, sparse and
reference. *wattle-study*(1) drives them. *wattle-load-cuda* is the same program
for an NVIDIA GPU, and is built where there is a CUDA toolkit.

*sizes*
	print the shape, FLOPs and bytes of each family's step

*run*
	run one window of each family

*check*
	test the gradients, and that the loss falls

*serve*
	take the requests "prepare FAMILY [LENGTH]", "run LENGTH" and "quit" on
	standard input, and reply with lines of JSON. A LENGTH is steps, or a time
	such as 2s

# OPTIONS

*--flops* N
	FLOPs a step, from 1e7 to 1e11 (1e9; on a GPU 1e10)

*--quick*
	the same as *--flops* 2e7

*--time* TIME, *--steps* N
	the length of the windows of *run* (1s)

*--threads* N
	CPU threads, at most 256 (one a core; on a GPU 1)

*--pin*
	pin each thread to a CPU

*--cpus* LIST
	pin a thread to each of these, as in 0-3,8

*--gpu-index* N
	the GPU, as CUDA counts them (0); *wattle-load-cuda* only

*--seed* N
	seeds the data and the first weights (1)

*--json*
	print lines of JSON in place of text

*--version*
	print the version

# EXIT STATUS

0 when done, 1 for a failure, 2 for bad usage, and 3 when there is no usable GPU.

# SEE ALSO

*wattle*(1), *wattle-study*(1), and _load.md_ in _share/doc/wattle_.
