package sight

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	"image/png"
	"math"

	"github.com/go-rod/rod/lib/proto"
)

// shotPlan is how to capture a part of the window, while the page stays scrolled as it is.
type shotPlan struct {
	part    image.Rectangle
	request proto.PageCaptureScreenshot
	corner  image.Point // where in the window the screenshot starts
	lags    bool        // the frame is another process's, which draws in its own time
}

// frame asks for as little of the window as holds an area of one of the page's frames.
func (c *pixelCheck) frame(ctx context.Context, f *frame, area box) (shotPlan, error) {
	part := pixelsOf(area)
	shot := shotPlan{part: part, request: proto.PageCaptureScreenshot{OptimizeForSpeed: true}, lags: f.script.Session != c.tab.Session()}
	// A clip counts from the document's corner, which is uncertain if it scrolls backwards.
	if c.top().root.least != (point{}) || part.Empty() {
		return shot, nil
	}
	measured, err := c.top().script.measure(ctx, "window")
	measured.box()
	offset := readScrolling(measured).offset
	shot.corner = part.Min
	shot.request.Clip = &proto.PageViewport{
		X: offset[x] + float64(part.Min.X), Y: offset[y] + float64(part.Min.Y), Width: float64(part.Dx()), Height: float64(part.Dy()), Scale: 1,
	}
	return shot, err
}

// screenshot returns a PNG. Of a frame that lags, it waits for two alike.
func (c *pixelCheck) screenshot(ctx context.Context, shot shotPlan) ([]byte, error) {
	const mostTries = 5
	encoded, err := c.capture(ctx, shot.request)
	for try := 1; err == nil && shot.lags && try < mostTries; try++ {
		previous := encoded
		if encoded, err = c.capture(ctx, shot.request); bytes.Equal(encoded, previous) {
			break
		}
	}
	return encoded, err
}

func (c *pixelCheck) capture(ctx context.Context, request proto.PageCaptureScreenshot) ([]byte, error) {
	c.screenshots++
	var reply struct{ Data []byte }
	err := c.tab.Session().Do(ctx, request, &reply)
	return reply.Data, err
}

// decode decodes a screenshot into the window's coordinates.
func (shot shotPlan) decode(encoded []byte) (*image.RGBA, error) {
	decoded, err := png.Decode(bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	picture := image.NewRGBA(shot.part)
	draw.Draw(picture, shot.part, decoded, shot.part.Min.Sub(shot.corner), draw.Src)
	return picture, nil
}

func pixelsOf(b box) image.Rectangle {
	b = b.Intersect(everywhere)
	return image.Rect(int(math.Round(b.Min[x])), int(math.Round(b.Min[y])), int(math.Round(b.Max[x])), int(math.Round(b.Max[y])))
}
