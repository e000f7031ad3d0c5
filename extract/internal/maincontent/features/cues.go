package features

import (
	"strings"
	"sync"
)

// Cues is a set of the roles that an element's tag, role, class or id suggests.
type Cues uint64

// The cues. Those with Tag in their name come from a tag or an ARIA role, which is surer than a class.
const (
	NavTag Cues = 1 << iota
	FooterTag
	HeaderTag
	AsideTag
	MainTag
	ArticleTag
	FormTag
	DialogTag
	FigureTag
	CaptionTag
	QuoteTag
	ListTag
	TableTag
	SectionTag
	DetailsTag
	CodeTag
	ControlTag
	Menu
	Footer
	Header
	Sidebar
	Content
	Body
	Comment
	Related
	Share
	Advert
	Signup
	Popup
	Consent
	Byline
	Meta
	Caption
	Media
	Breadcrumb
	Contents
	Card
	Product
	Review
	Question
	Thread
	Filter
	Hidden
	Reference
	Hero
	Signature
	cueCount = iota
)

var tagCues = sync.OnceValue(func() map[Word]Cues {
	return cueTable(map[Cues]string{
		NavTag:     "nav navigation menu menubar search",
		FooterTag:  "footer contentinfo",
		HeaderTag:  "header banner",
		AsideTag:   "aside complementary",
		MainTag:    "main",
		ArticleTag: "article",
		FormTag:    "form fieldset",
		DialogTag:  "dialog alertdialog tooltip",
		FigureTag:  "figure",
		CaptionTag: "figcaption",
		QuoteTag:   "blockquote",
		ListTag:    "ul ol dl",
		TableTag:   "table",
		SectionTag: "section",
		DetailsTag: "details tabpanel",
		CodeTag:    "pre",
		ControlTag: "button label select option textarea tab",
		Meta:       "time",
	})
})

var nameCues = sync.OnceValue(func() map[Word]Cues {
	return cueTable(map[Cues]string{
		Menu:       "nav navbar navigation menu submenu megamenu dropdown subnav topnav sidenav toolbar topbar pagination pager skip navheader navfooter",
		Footer:     "footer foot copyright colophon legal",
		Header:     "header masthead",
		Sidebar:    "sidebar aside rail widget widgets secondary sphinxsidebar",
		Content:    "content main article post entry story blog document documentation docs",
		Body:       "body text prose markdown richtext rich rte wysiwyg articlebody description paragraph copy cooked",
		Comment:    "comment comments commentlist respond disqus discussion replies",
		Related:    "related recommended recommendations recirc popular trending latest recent similar more upsell next prev previous teaser relatedposts",
		Share:      "share sharing social follow sharedaddy print",
		Advert:     "ad ads advert advertisement sponsor sponsored promo promotion banner affiliate",
		Signup:     "newsletter subscribe subscription signup optin cta login signin register paywall donate",
		Popup:      "modal popup overlay drawer dialog popover lightbox tooltip offcanvas flyout toast sticky",
		Consent:    "cookie cookies consent gdpr",
		Byline:     "author byline bio authors profile contributor user username avatar",
		Meta:       "meta date time timestamp published tags tag category categories dateline info stats",
		Caption:    "caption credit credits figcaption",
		Media:      "gallery photo video player embed",
		Breadcrumb: "breadcrumb breadcrumbs crumbs",
		Contents:   "toc contents tableofcontents jump",
		Card:       "card cards tile item teaser excerpt summary carousel slider slide swiper",
		Product:    "product products price sku cart collection offer",
		Review:     "review reviews rating testimonial testimonials",
		Question:   "faq faqs accordion question answer",
		Thread:     "thread forum message postbody reply posting",
		Filter:     "filter filters facet facets sort search refinement",
		Hidden:     "hidden hide sr visually invisible mobile screenreader reader noscript",
		Reference:  "references reference footnote footnotes citation bibliography sources disclaimer disclosure",
		Hero:       "hero intro lead standfirst dek subtitle subhead headline title",
		Signature:  "signature quote pullquote",
	})
})

// Topic is a set of the subjects that the first words of a passage suggest.
type Topic uint16

const (
	topicMore Topic = 1 << iota
	topicComments
	topicShare
	topicSignup
	topicLegal
	topicCredit
	topicDate
	topicAdvert
	topicSources
	topicQuestions
	topicShop
	topicForum
	topicCount = iota
)

// topicWords holds single words, and pairs joined by a hyphen.
var topicWords = sync.OnceValue(func() map[Word]Topic {
	return cueTable(map[Topic]string{
		topicMore: `related recommended trending popular read-more read-next also-like also-read read-also see-also more-from more-stories
			more-on latest-news latest-posts recent-posts up-next next-post previous-post next-article previous-article most-read
			t-miss similar further-reading continue-reading keep-reading learn-more view-all see-all click-here
			leia-também lee-también lire-aussi leggi-anche mehr-zum auch-interessant читайте`,
		topicComments: "comments comment leave-a responses kommentare comentarios comentários commentaires commenti комментарии",
		topicShare:    "share tweet follow-us follow-me print email-this teilen compartir compartilhe partager condividi поделиться",
		topicSignup:   "subscribe newsletter newsletters sign-up sign-in log-in login inbox register donate download-the get-started contact-us",
		topicLegal:    "cookies cookie privacy copyright rights-reserved terms-of disclaimer disclosure affiliate commission javascript browser",
		topicCredit:   "photo photograph image images credit caption courtesy illustration foto written-by about-the author reporting-by editing-by",
		topicDate: `january february march april june july august september october november december jan feb mar apr jun jul aug sep sept
			oct nov dec ago updated published posted min-read minute-read`,
		topicAdvert:    "advertisement sponsored advertising ad anzeige publicidad publicidade publicité реклама",
		topicSources:   "references sources bibliography footnotes citations doi et-al table-of",
		topicQuestions: "faq faqs frequently-asked conclusion",
		topicShop:      "cart add-to buy shop shipping price sale stock reviews",
		topicForum:     "reply replies joined posts thread quote wrote said member points",
	})
})

func cueTable[T Cues | Topic](lists map[T]string) map[Word]T {
	table := map[Word]T{}
	for cue, list := range lists {
		for entry := range strings.FieldsSeq(list) {
			first, second, isPair := strings.Cut(entry, "-")
			word := wordOf(first)
			if isPair {
				word = pairOf(word, wordOf(second))
			}
			table[word] |= cue
		}
	}
	return table
}

func pairOf(first, second Word) Word { return (first*hashPrime ^ second) * hashPrime }
