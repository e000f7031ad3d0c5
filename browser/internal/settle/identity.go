package settle

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
)

const languages = "en-US,en"

var productInUserAgent = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:Headless)?Chrome/((\d+)[\d.]*)`) })

// desktopIdentity returns the command that has a browser name itself, to scripts
// and to servers, as the same version does on a person's desktop.
func desktopIdentity(ctx context.Context, tab *devtools.Tab) (proto.Request, error) {
	var version proto.BrowserGetVersionResult
	if err := tab.Session().Do(ctx, proto.BrowserGetVersion{}, &version); err != nil {
		return nil, err
	}
	product := productInUserAgent().FindStringSubmatch(version.UserAgent)
	if product == nil {
		return named(version.UserAgent), nil
	}
	_, full, _ := strings.Cut(version.Product, "/")
	major := product[2]
	identity := named(strings.Replace(version.UserAgent, product[0], "Chrome/"+major+".0.0.0", 1))
	filler, fillerVersion := fillerBrand(major)
	identity.UserAgentMetadata = &proto.EmulationUserAgentMetadata{
		Brands:          []*proto.EmulationUserAgentBrandVersion{{Brand: filler, Version: fillerVersion}, {Brand: "Chromium", Version: major}},
		FullVersionList: []*proto.EmulationUserAgentBrandVersion{{Brand: filler, Version: fillerVersion + ".0.0.0"}, {Brand: "Chromium", Version: full}},
		Platform:        platformOf(version.UserAgent),
		Architecture:    "x86",
		Bitness:         "64",
	}
	return identity, nil
}

func named(userAgent string) proto.NetworkSetUserAgentOverride {
	return proto.NetworkSetUserAgentOverride{UserAgent: userAgent, AcceptLanguage: languages}
}

// Name has a prepared tab give the operator's name for the browser in place of a desktop's.
func Name(ctx context.Context, tab *devtools.Tab, userAgent string) error {
	return tab.Apply(ctx, named(userAgent))
}

// fillerBrand returns the made-up brand that the client hints of each version list beside the real one.
func fillerBrand(major string) (brand, version string) {
	const marks = " (:-./);=?_"
	seed, _ := strconv.Atoi(major)
	return "Not" + string(marks[seed%len(marks)]) + "A" + string(marks[(seed+1)%len(marks)]) + "Brand", []string{"8", "99", "24"}[seed%3]
}

func platformOf(userAgent string) string {
	switch {
	case strings.Contains(userAgent, "Windows"):
		return "Windows"
	case strings.Contains(userAgent, "Macintosh"):
		return "macOS"
	}
	return "Linux"
}
