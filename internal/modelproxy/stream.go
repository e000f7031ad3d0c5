package modelproxy

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"picket/cordon"
)

var errStreamStalled = errors.New("too much of the stream waits for the end of a placeholder")

// event is one server-sent event.
type event struct {
	fields     []byte // every line but the data
	data       []byte
	document   *document
	unfinished int // how many of its texts end in what may be half a placeholder
}

// piece is a text that waits for the next one of its channel.
type piece struct {
	text  *leaf
	event *event
}

// whole is all of one channel so far.
type whole struct {
	first   *leaf
	text    strings.Builder
	isNoted bool
}

// stream restores server-sent events. An event that may end in half a
// placeholder waits, and that half moves to the front of the next piece. So no
// event is added, dropped or reordered, whichever API's they are.
type stream struct {
	restorer
	out     io.Writer
	waiting map[string]piece // by channel
	queue   []*event
	queued  int // bytes
	// wholes join the pieces of each channel, as the client will.
	wholes map[string]*whole
	joined int // bytes
}

func (r restorer) restoreStream(out io.Writer, in io.Reader) error {
	s := &stream{restorer: r, out: out, waiting: map[string]piece{}, wholes: map[string]*whole{}}
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxBodyBytes)
	current := new(event)
	for lines.Scan() {
		if len(lines.Bytes()) > 0 {
			current.addLine(lines.Bytes())
		} else if err := s.push(current); err != nil {
			return err
		} else {
			current = new(event)
		}
		if s.queued+current.size() > maxBodyBytes {
			return errStreamStalled
		}
	}
	if err := errors.Join(lines.Err(), s.push(current)); err != nil {
		return err
	}
	s.rememberPieces()
	for _, e := range s.queue {
		e.unfinished = 0
	}
	return s.release()
}

func (e *event) addLine(line []byte) {
	if data, isData := bytes.CutPrefix(line, []byte("data:")); isData {
		e.data = append(append(e.data, bytes.TrimPrefix(data, []byte(" "))...), '\n')
	} else {
		e.fields = append(append(e.fields, line...), '\n')
	}
}

func (e *event) size() int { return len(e.fields) + len(e.data) }

func (s *stream) push(e *event) error {
	if e.size() == 0 {
		return nil
	}
	isPartOfText := len(e.data) == 0 // a comment
	if e.document = s.parse(e.data); e.document != nil {
		isPartOfText = e.document.root.members["type"] == "ping"
		for _, text := range e.document.leaves {
			if channel := text.channel(); channel != "" {
				s.collect(channel, text)
				s.join(channel, piece{text, e})
				isPartOfText = true
			}
		}
	}
	// Any other event may be the last that the client waits for before its next request.
	if !isPartOfText {
		s.rememberPieces()
		if e.document != nil {
			s.rememberWhole(e.document.leaves)
		}
	}
	s.queue, s.queued = append(s.queue, e), s.queued+e.size()
	return s.release()
}

func (s *stream) collect(channel string, text *leaf) {
	if s.joined += len(text.text); s.joined > maxBodyBytes {
		return // no request could bring it back
	}
	if s.wholes[channel] == nil {
		s.wholes[channel] = &whole{first: text}
	}
	s.wholes[channel].text.WriteString(text.text)
	s.wholes[channel].isNoted = false
}

func (s *stream) rememberPieces() {
	for _, w := range s.wholes {
		if !w.isNoted {
			s.rememberWhole([]*leaf{{parent: w.first.parent, key: w.first.key, kind: w.first.kind, text: w.text.String()}})
			w.isNoted = true
		}
	}
}

func (s *stream) join(channel string, next piece) {
	if previous, waits := s.waiting[channel]; waits {
		finished, unfinished := cordon.CutUnfinished(previous.text.text)
		previous.text.text, next.text.text = finished, unfinished+next.text.text
		previous.event.unfinished--
		delete(s.waiting, channel)
	}
	if _, unfinished := cordon.CutUnfinished(next.text.text); unfinished != "" {
		s.waiting[channel] = next
		next.event.unfinished++
	}
}

// release writes the events at the head of the queue that wait for nothing.
func (s *stream) release() error {
	var out []byte
	for len(s.queue) > 0 && s.queue[0].unfinished == 0 {
		e := s.queue[0]
		s.queue, s.queued = s.queue[1:], s.queued-e.size()
		if e.document != nil {
			e.data = s.restore(e.document)
		}
		out = append(out, e.fields...)
		for line := range bytes.Lines(e.data) {
			out = append(append(out, "data: "...), line...)
		}
		out = append(out, '\n')
	}
	if len(out) == 0 {
		return nil
	}
	_, err := s.out.Write(out)
	return err
}
