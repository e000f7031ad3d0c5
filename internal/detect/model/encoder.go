package model

import (
	"fmt"
	"math"
	"sync"

	"picket/internal/detect/tensor"
	"picket/internal/detect/token"
)

const (
	width     = 384 // values per token
	headWidth = 32  // values per attention head
	codeWidth = 3   // values of a word's vector that one byte stands for
)

// The encoder is a BERT whose every layer has a verdict.
type encoder struct {
	wordCodes  []byte
	codebook   []float32 // codeWidth values for each code
	wordScales []float32
	positions  []float32
	norm       layerNorm
	layers     []layer
}

type layer struct {
	project, mix, widen, narrow, verdict *tensor.Matrix
	mixNorm, narrowNorm                  layerNorm
}

func loadEncoder(file *tensor.File) encoder {
	e := encoder{
		wordCodes:  file.Bytes("words.codes"),
		codebook:   file.Floats("words.codebook"),
		wordScales: file.Floats("words.scales"),
		positions:  file.Floats("encoder.positions"),
		norm:       loadNorm(file, "encoder.norm"),
	}
	for {
		prefix := fmt.Sprintf("encoder.layers.%d.", len(e.layers))
		if !file.Has(prefix + "project.weights") {
			return e
		}
		e.layers = append(e.layers, layer{
			project:    file.Matrix(prefix + "project"),
			mix:        file.Matrix(prefix + "mix"),
			widen:      file.Matrix(prefix + "widen"),
			narrow:     file.Matrix(prefix + "narrow"),
			verdict:    file.Matrix(prefix + "verdict"),
			mixNorm:    loadNorm(file, prefix+"mix_norm"),
			narrowNorm: loadNorm(file, prefix+"narrow_norm"),
		})
	}
}

// A pass is the working memory of one window on its way through the encoder.
type pass struct {
	tokens                         int
	states, wide, attended, update []float32
	attention                      []float32
	rows                           tensor.Rows
	head                           tensor.Matrix
}

var passes = sync.Pool{New: func() any { return new(pass) }}

//go:norace
func (p *pass) embed(e *encoder, ids []token.ID) {
	const codes = width / codeWidth
	p.tokens = len(ids)
	p.states = tensor.Resized(p.states, p.tokens*width)
	for position, id := range ids {
		state, scale := p.states[position*width:][:width], e.wordScales[id]
		for i, code := range e.wordCodes[int(id)*codes:][:codes] {
			for j, value := range e.codebook[int(code)*codeWidth:][:codeWidth] {
				state[i*codeWidth+j] = value * scale
			}
		}
	}
	e.norm.addAndApply(p.states, e.positions)
}

// run takes the states through a layer and returns its logit for each head.
func (p *pass) run(l *layer) []float32 {
	p.wide = p.multiply(p.wide, p.states, l.project)
	p.attend()
	p.update = p.multiply(p.update, p.attended, l.mix)
	l.mixNorm.addAndApply(p.states, p.update)

	p.wide = p.multiply(p.wide, p.states, l.widen)
	gelu(p.wide)
	p.update = p.multiply(p.update, p.wide, l.narrow)
	l.narrowNorm.addAndApply(p.states, p.update)

	mean := meanState(p.states)
	p.update = p.multiply(p.update, mean[:], l.verdict)
	return p.update
}

func (p *pass) multiply(out, in []float32, m *tensor.Matrix) []float32 {
	p.rows.Quantize(in, len(in)/m.Inputs, m.Inputs, m.Inputs)
	return m.Apply(out, &p.rows)
}

// attend fills p.attended from p.wide, whose rows each hold a query, a key and a value.
func (p *pass) attend() {
	const stride = 3 * width
	p.attended = tensor.Resized(p.attended, p.tokens*width)
	for offset := 0; offset < width; offset += headWidth {
		queries, keys, values := p.wide[offset:], p.wide[width+offset:], p.wide[2*width+offset:]
		p.rows.Quantize(queries, p.tokens, stride, headWidth)
		p.head.Fill(keys, headWidth, 1, p.tokens, stride)
		p.attention = p.head.Apply(p.attention, &p.rows)
		// The padding in each row stays zero.
		for row := range p.tokens {
			softmax(p.attention[row*p.head.Outputs:][:p.tokens], float32(1/math.Sqrt(headWidth)))
		}
		p.head.Fill(values, p.tokens, stride, headWidth, 1)
		p.update = p.multiply(p.update, p.attention, &p.head)
		for row := range p.tokens {
			copy(p.attended[row*width+offset:][:headWidth], p.update[row*headWidth:])
		}
	}
}
