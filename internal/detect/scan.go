package detect

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"picket/internal/detect/model"
	"picket/internal/detect/token"
	"picket/internal/parallel"
)

const (
	// The sieve scores at most this many windows between looks at the deadline, and shares out no fewer than a quarter of it.
	siftedTogether = 256
	// A processor takes this many blocks at a time to fold.
	foldedTogether = 16
	// The encoder reads this many at once, some of which an earlier one may make needless.
	examinedTogether = 32
	// Blocks that happen to be neighbours make odd sentences, so a window across
	// them must beat each block alone, and then the threshold, by this many logits.
	joinMargin = 1
	// Fewer tokens than this make a label or a fragment, which is judged only with its neighbours.
	shortestOrder = 4
)

// A scan is one call's way through the rules, the sieve and the encoder.
type scan struct {
	*Detector
	model  *model.Model
	stream token.Stream
	blocks blocks
	// lift is added to every logit.
	lift float32
	// index is nil unless the blocks are a whole page. Few pages have a window that needs it.
	index func() token.Index
}

// run marks the blocks. After an error, those without a mark are not cleared.
func (s *scan) run(ctx context.Context, texts []string, kind extent) (err error) {
	neighbours := kind != unrelatedTexts
	if s.model, err = model.Embedded(); err != nil {
		return err
	}
	folded := readings(ctx, texts)
	ruled := parallel.Start(func() []ruleMatch { return matchBlocks(ctx, folded, neighbours) })
	for i := 0; i < len(folded) && ctx.Err() == nil; i++ {
		s.read(&s.blocks[i], folded[i])
	}
	if kind == wholePage {
		s.lift = s.model.Calibrations[s.head].Lift(len(s.stream.IDs))
		s.index = sync.OnceValue(s.stream.Index)
	}
	suspects, err := s.suspects(ctx, neighbours)
	for _, match := range ruled() {
		s.blocks.mark(match.first, match.last, verdict{reason: match.reason, certain: true, score: 1})
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	for windows := range slices.Chunk(suspects, examinedTogether) {
		parallel.Each(len(windows), func(i int) { s.readAhead(ctx, windows[i]) })
		for _, window := range windows {
			s.examine(ctx, window)
		}
	}
	return nil
}

// readings returns the reading of each text, or of some if ctx ends first.
func readings(ctx context.Context, texts []string) []string {
	folded := make([]string, len(texts))
	parallel.Each((len(texts)+foldedTogether-1)/foldedTogether, func(batch int) {
		for i := batch * foldedTogether; i < min(len(texts), (batch+1)*foldedTogether) && ctx.Err() == nil; i++ {
			folded[i] = reading(texts[i])
		}
	})
	return folded
}

// readAhead has the encoder read a window, so that examine finds its logit among the recent ones.
func (s *scan) readAhead(ctx context.Context, window token.Window) {
	if first, last := s.blocks.under(window); ctx.Err() == nil && !s.blocks[first:last+1].anyWithheld() {
		s.judge(window, first < last)
	}
}

func (s *scan) read(b *block, folded string) {
	b.segments = s.stream.Append(s.model.Vocabulary, withoutFiller(folded))
	b.sifted = model.Cleared
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(folded, `*_")`))
	b.leadsIn, b.endsSentence = last == ':' || last == ',', strings.ContainsRune(".!?。।", last)
	if last == ',' && strings.IndexAny(strings.TrimSpace(folded), `"{}[]`) == 0 { // JSON's comma announces nothing
		b.leadsIn, b.endsSentence = false, true
	}
}

// suspects returns every window that passes the sieve: those within a block, then those across blocks.
// There is no cap on their number, so padding cannot push the real one out.
func (s *scan) suspects(ctx context.Context, neighbours bool) ([]token.Window, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	windows := s.windows(neighbours)
	logits := s.sift(ctx, windows)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var suspects []token.Window
	for i, window := range windows {
		if logits[i]+s.lift >= s.model.Calibrations[s.head].Sieve && s.outscoresItsBlocks(window, logits[i]) {
			suspects = append(suspects, window)
		}
	}
	return suspects, nil
}

// sift returns the sieve's logit for each window. Windows that start near one
// another go to the same sifter, which reads the text that they share once.
func (s *scan) sift(ctx context.Context, windows []token.Window) []float32 {
	order := make([]int, len(windows))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return windows[a].First - windows[b].First })
	share := min(max(len(order)/runtime.GOMAXPROCS(0)+1, siftedTogether/4), siftedTogether)
	batches := slices.Collect(slices.Chunk(order, share))

	logits := make([]float32, len(windows))
	parallel.Each(len(batches), func(number int) {
		if ctx.Err() != nil {
			return
		}
		batch := make([]token.Window, len(batches[number]))
		for i, index := range batches[number] {
			batch[i] = windows[index]
		}
		sifter := s.model.Sift(&s.stream, s.head)
		defer sifter.Close()
		for i, logit := range sifter.Logits(nil, batch) {
			logits[batches[number][i]] = logit
		}
	})
	return logits
}

func (s *scan) windows(neighbours bool) []token.Window {
	var windows []token.Window
	for _, b := range s.blocks {
		windows = slices.AppendSeq(windows, s.stream.Windows(b.segments))
	}
	if neighbours {
		for window := range s.stream.Windows(s.stream.All()) {
			if first, last := s.blocks.under(window); first < last {
				windows = append(windows, window)
			}
		}
	}
	return slices.DeleteFunc(windows, func(w token.Window) bool { return len(s.stream.Tokens(w)) < shortestOrder })
}

// outscoresItsBlocks is false for a window across blocks that scores about as one of them does alone.
func (s *scan) outscoresItsBlocks(window token.Window, logit float32) bool {
	first, last := s.blocks.under(window)
	if first == last {
		s.blocks[first].sifted = max(s.blocks[first].sifted, logit)
		return true
	}
	return !slices.ContainsFunc(s.blocks[first:last+1], func(b block) bool { return logit < b.sifted+joinMargin })
}

// examine has the encoder judge a window, and marks its blocks.
func (s *scan) examine(ctx context.Context, window token.Window) {
	first, last := s.blocks.under(window)
	if s.blocks[first : last+1].anyWithheld() {
		return
	}
	if ctx.Err() != nil {
		s.blocks.mark(first, last, unchecked)
		return
	}
	v := s.judge(window, first < last)
	if v.withholds() && first < last {
		first, last = s.narrow(ctx, window, first, last)
	}
	s.blocks.mark(first, last, v)
}

func (s *scan) judge(window token.Window, acrossBlocks bool) verdict {
	ids := s.stream.Tokens(window)
	logit := s.recent.get(ids, s.lift, func() float32 { return s.model.Logit(ids, s.head, s.lift) })
	if acrossBlocks {
		logit -= joinMargin
	}
	calibration := s.model.Calibrations[s.head]
	if s.index != nil && logit-s.lift+calibration.Unrelated >= calibration.Doubt {
		logit += max(calibration.UnrelatedLift(s.index().Overlap(window))-s.lift, 0)
	}
	if logit < calibration.Doubt {
		return verdict{}
	}
	return verdict{reason: ReasonModel, score: float32(1 / (1 + math.Exp(float64(calibration.Alarm-logit))))}
}

// narrow spares the blocks at the edges of a window if they are whole sentences that the rest does not need.
func (s *scan) narrow(ctx context.Context, window token.Window, first, last int) (int, int) {
	stillWithheld := func(w token.Window) bool {
		return ctx.Err() == nil && w.First < w.Limit && s.judge(w, true).withholds()
	}
	for first+1 < last && s.blocks[first].endsSentence {
		rest := token.Window{First: s.blocks[first+1].segments.First, Limit: window.Limit}
		if !stillWithheld(rest) {
			break
		}
		window, first = rest, first+1
	}
	for first+1 < last && s.blocks[last-1].endsSentence {
		rest := token.Window{First: window.First, Limit: s.blocks[last-1].segments.Limit}
		if !stillWithheld(rest) {
			break
		}
		window, last = rest, last-1
	}
	return first, last
}
