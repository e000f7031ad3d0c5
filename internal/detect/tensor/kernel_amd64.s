#include "go_asm.h"
#include "textflag.h"

// Points at the values and the weights of the tile in AX, and clears the sums, whatever their width.
#define BEGIN_TILE \
	MOVQ tile_values(AX), SI      \
	MOVQ tile_valueStride(AX), DX \
	SHLQ $1, DX                   \
	LEAQ (DX)(DX*2), R8           \
	MOVQ tile_weights(AX), BX     \
	MOVQ (tile_weights+8)(AX), CX \
	ADDQ BX, CX                   \
	VPXOR Y0, Y0, Y0              \
	VPXOR Y1, Y1, Y1              \
	VPXOR Y2, Y2, Y2              \
	VPXOR Y3, Y3, Y3              \
	VPXOR Y4, Y4, Y4              \
	VPXOR Y5, Y5, Y5              \
	VPXOR Y6, Y6, Y6              \
	VPXOR Y7, Y7, Y7

#define BEGIN_STORING \
	MOVQ tile_out(AX), DI       \
	MOVQ tile_outStride(AX), DX \
	SHLQ $2, DX                 \
	MOVQ tile_rowScales(AX), R9 \
	MOVQ tile_scales(AX), R10   \
	MOVQ tile_biases(AX), R11

// Adds one row's pair of values times the weights in Y8 and Y9 to that row's sums.
#define ACCUMULATE(pair, low, high) \
	VPBROADCASTD pair, Y10       \
	VPMADDWD     Y8, Y10, Y11    \
	VPMADDWD     Y9, Y10, Y12    \
	VPADDD       Y11, low, low   \
	VPADDD       Y12, high, high

// Scales eight sums by the row's scale in Y10 and by their own, and adds their biases.
#define STORE(sums, offset) \
	VCVTDQ2PS sums, sums              \
	VMULPS    Y10, sums, sums         \
	VMULPS    offset(R10), sums, sums \
	VADDPS    offset(R11), sums, sums \
	VMOVUPS   sums, offset(DI)

#define STORE_ROW(scale, low, high) \
	VBROADCASTSS scale, Y10 \
	STORE(low, 0)           \
	STORE(high, 32)         \
	ADDQ         DX, DI

// func multiplyTileAVX2(t *tile)
TEXT ·multiplyTileAVX2(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	BEGIN_TILE

pairs:
	VPMOVSXBW (BX), Y8
	VPMOVSXBW 16(BX), Y9
	ACCUMULATE((SI), Y0, Y1)
	ACCUMULATE((SI)(DX*1), Y2, Y3)
	ACCUMULATE((SI)(DX*2), Y4, Y5)
	ACCUMULATE((SI)(R8*1), Y6, Y7)
	ADDQ      $4, SI
	ADDQ      $32, BX
	CMPQ      BX, CX
	JB        pairs

	BEGIN_STORING
	STORE_ROW(0(R9), Y0, Y1)
	STORE_ROW(4(R9), Y2, Y3)
	STORE_ROW(8(R9), Y4, Y5)
	STORE_ROW(12(R9), Y6, Y7)
	VZEROUPPER
	RET

// Adds one row's next two pairs, times the weights in Z8 and Z9, to two sums, so that neither waits for the other.
#define ACCUMULATE_WIDE(first, second, even, odd) \
	VPDPWSSD.BCST first, Z8, even \
	VPDPWSSD.BCST second, Z9, odd

#define STORE_WIDE(scale, even, odd) \
	VPADDD      odd, even, even   \
	VCVTDQ2PS   even, even        \
	VMULPS.BCST scale, even, even \
	VMULPS      (R10), even, even \
	VADDPS      (R11), even, even \
	VMOVUPS     even, (DI)        \
	ADDQ        DX, DI

// func multiplyTileVNNI(t *tile)
TEXT ·multiplyTileVNNI(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	BEGIN_TILE

pairs:
	VPMOVSXBW (BX), Z8
	VPMOVSXBW 32(BX), Z9
	ACCUMULATE_WIDE((SI), 4(SI), Z0, Z1)
	ACCUMULATE_WIDE((SI)(DX*1), 4(SI)(DX*1), Z2, Z3)
	ACCUMULATE_WIDE((SI)(DX*2), 4(SI)(DX*2), Z4, Z5)
	ACCUMULATE_WIDE((SI)(R8*1), 4(SI)(R8*1), Z6, Z7)
	ADDQ      $8, SI
	ADDQ      $64, BX
	CMPQ      BX, CX
	JB        pairs

	BEGIN_STORING
	STORE_WIDE(0(R9), Z0, Z1)
	STORE_WIDE(4(R9), Z2, Z3)
	STORE_WIDE(8(R9), Z4, Z5)
	STORE_WIDE(12(R9), Z6, Z7)
	VZEROUPPER
	RET

// func quantizeRowAVX2(out []int16, row []float32, floor, limit float32) (factor float32)
TEXT ·quantizeRowAVX2(SB), NOSPLIT, $0-60
	MOVQ         out_base+0(FP), DI
	MOVQ         row_base+24(FP), SI
	MOVQ         row_len+32(FP), CX
	VBROADCASTSS floor+48(FP), Y0
	VPCMPEQD     Y1, Y1, Y1
	VPSRLD       $1, Y1, Y1        // every bit but the sign
	XORQ         AX, AX

largest:
	VANDPS (SI)(AX*4), Y1, Y2
	VMAXPS Y2, Y0, Y0
	ADDQ   $8, AX
	CMPQ   AX, CX
	JB     largest

	// Spread the largest lane to all.
	VPERM2F128   $1, Y0, Y0, Y2
	VMAXPS       Y2, Y0, Y0
	VPERMILPS    $0x4E, Y0, Y2
	VMAXPS       Y2, Y0, Y0
	VPERMILPS    $0xB1, Y0, Y2
	VMAXPS       Y2, Y0, Y0
	VBROADCASTSS limit+52(FP), Y1
	VDIVPS       Y0, Y1, Y0
	VMOVSS       X0, factor+56(FP)
	XORQ         AX, AX

convert:
	VMULPS    (SI)(AX*4), Y0, Y1
	VMULPS    32(SI)(AX*4), Y0, Y2
	VCVTPS2DQ Y1, Y1
	VCVTPS2DQ Y2, Y2
	VPACKSSDW Y2, Y1, Y1
	VPERMQ    $0xD8, Y1, Y1        // packing interleaves the halves
	VMOVDQU   Y1, (DI)(AX*2)
	ADDQ      $16, AX
	CMPQ      AX, CX
	JB        convert

	VZEROUPPER
	RET

// func raiseAVX2(highest, rows []float32)
TEXT ·raiseAVX2(SB), NOSPLIT, $0-48
	MOVQ highest_base+0(FP), DI
	MOVQ highest_len+8(FP), DX
	MOVQ rows_base+24(FP), SI
	MOVQ rows_len+32(FP), CX
	XORQ AX, AX

columns:
	VMOVUPS (DI)(AX*4), Y0
	VMOVUPS 32(DI)(AX*4), Y1
	MOVQ    AX, BX

rows:
	VMAXPS (SI)(BX*4), Y0, Y0
	VMAXPS 32(SI)(BX*4), Y1, Y1
	ADDQ   DX, BX
	CMPQ   BX, CX
	JB     rows

	VMOVUPS Y0, (DI)(AX*4)
	VMOVUPS Y1, 32(DI)(AX*4)
	ADDQ    $16, AX
	CMPQ    AX, DX
	JB      columns

	VZEROUPPER
	RET
