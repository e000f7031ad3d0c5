package pdf_test

import (
	"bytes"
	"image"
	"testing"
)

func TestAPictureHasNoInkOfUnseenText(t *testing.T) {
	picture := func(entries, content string) *image.RGBA {
		drawn, _, err := engine.Picture(t.Context(), file(entries, 60, content), 1)
		if err != nil {
			t.Fatal(err)
		}
		return drawn
	}
	plain := text(40, "", "plain")
	want := picture("", plain)
	if bytes.Equal(want.Pix, picture("", "").Pix) {
		t.Error("seen text has no ink")
	}
	if !bytes.Equal(want.Pix, picture("", plain+text(20, "0.98 g", "pale")+text(10, "/F 1 Tf", "tiny")).Pix) {
		t.Error("unseen text has ink")
	}
	sideways := picture("/Rotate 90", "0 0 10 10 re f") // the bottom left corner becomes the top left
	if sideways.Rect.Size() != image.Pt(120, 240) || sideways.RGBAAt(5, 5).R != 0 {
		t.Errorf("a turned page is %v, with %v in its corner", sideways.Rect, sideways.RGBAAt(5, 5))
	}
}
