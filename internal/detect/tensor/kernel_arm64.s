#include "go_asm.h"
#include "textflag.h"

// Go's assembler lacks these two instructions. Their arguments are register
// numbers, and half is 1 for the form that reads the upper half of n.

// SXTL Vd.8H, Vn.8B
#define SXTL(half, d, n) WORD $(0x0F08A400 | (half)<<30 | (n)<<5 | (d))

// SMLAL Vd.4S, Vn.4H, Vm.H[lane]
#define SMLAL(half, d, n, m, lane) WORD $(0x0F402000 | (half)<<30 | (lane)<<20 | (m)<<16 | (n)<<5 | (d))

// Adds one of a row's values times sixteen weights to the row's four registers of sums.
#define ACCUMULATE(sums, weights, pair, lane) \
	SMLAL(0, sums, weights, pair, lane)     \
	SMLAL(1, sums+1, weights, pair, lane)   \
	SMLAL(0, sums+2, weights+1, pair, lane) \
	SMLAL(1, sums+3, weights+1, pair, lane)

// func sumTileNEON(t *tile, sums *tileSums)
TEXT ·sumTileNEON(SB), NOSPLIT, $0-16
	MOVD t+0(FP), R0
	MOVD sums+8(FP), R1
	MOVD tile_valueStride(R0), R2
	MOVD tile_values(R0), R3
	ADD  R2<<1, R3, R4
	ADD  R2<<1, R4, R5
	ADD  R2<<1, R5, R6
	MOVD tile_weights(R0), R7
	MOVD (tile_weights+8)(R0), R8

	MOVD   R1, R2
	VLD1.P 64(R2), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD1.P 64(R2), [V20.S4, V21.S4, V22.S4, V23.S4]
	VLD1.P 64(R2), [V24.S4, V25.S4, V26.S4, V27.S4]
	VLD1.P 64(R2), [V28.S4, V29.S4, V30.S4, V31.S4]

pairs:
	// The weights of the first input go to V4 and V5, and those of the second to V6 and V7.
	VLD2.P  32(R7), [V8.B16, V9.B16]
	SXTL(0, 4, 8)
	SXTL(1, 5, 8)
	SXTL(0, 6, 9)
	SXTL(1, 7, 9)
	FMOVS.P 4(R3), F0
	FMOVS.P 4(R4), F1
	FMOVS.P 4(R5), F2
	FMOVS.P 4(R6), F3
	ACCUMULATE(16, 4, 0, 0)
	ACCUMULATE(20, 4, 1, 0)
	ACCUMULATE(24, 4, 2, 0)
	ACCUMULATE(28, 4, 3, 0)
	ACCUMULATE(16, 6, 0, 1)
	ACCUMULATE(20, 6, 1, 1)
	ACCUMULATE(24, 6, 2, 1)
	ACCUMULATE(28, 6, 3, 1)
	SUBS    $32, R8
	BGT     pairs

	VST1.P [V16.S4, V17.S4, V18.S4, V19.S4], 64(R1)
	VST1.P [V20.S4, V21.S4, V22.S4, V23.S4], 64(R1)
	VST1.P [V24.S4, V25.S4, V26.S4, V27.S4], 64(R1)
	VST1.P [V28.S4, V29.S4, V30.S4, V31.S4], 64(R1)
	RET
