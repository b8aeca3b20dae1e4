#include "textflag.h"

#define STEP(at) \
	CRC32Q at(SI), R8;        \
	CRC32Q at(SI)(BX*1), R9;  \
	CRC32Q at(SI)(BX*2), R10; \
	CRC32Q at(SI)(DX*1), R11

#define STORE(sum, at) \
	NOTL   sum; \
	BSWAPL sum; \
	MOVL   sum, at(DI)

// func castagnoliLanes(sums, data *byte, chunkSize, groups int)
TEXT ·castagnoliLanes(SB), NOSPLIT, $0-32
	MOVQ sums+0(FP), DI
	MOVQ data+8(FP), SI
	MOVQ chunkSize+16(FP), BX
	MOVQ groups+24(FP), CX
	LEAQ (BX)(BX*2), DX

group:
	MOVL $-1, R8
	MOVL R8, R9
	MOVL R8, R10
	MOVL R8, R11
	LEAQ (SI)(BX*1), AX // the end of the group's first chunk

step:
	STEP(0)
	STEP(8)
	ADDQ $16, SI
	CMPQ SI, AX
	JB   step

	STORE(R8, 0)
	STORE(R9, 4)
	STORE(R10, 8)
	STORE(R11, 12)
	ADDQ $16, DI
	ADDQ DX, SI
	DECQ CX
	JNZ  group
	RET
