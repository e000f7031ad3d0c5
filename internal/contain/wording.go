package contain

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"picket/internal/checksum"
	"picket/internal/hold"
)

// This file reads what a label or an address says that a request does.

// vocabulary holds words and phrases in lower case, with a dash for a space.
type vocabulary []string

func vocabularyOf(lists ...string) vocabulary { return strings.Fields(strings.Join(lists, " ")) }

const (
	deletingVerbs = `delete del destroy remove erase purge wipe move-to-trash empty-trash revoke unsubscribe deactivate terminate unlink
		close-account close-my-account cancel-account cancel-order cancel-subscription cancel-booking cancel-plan cancel-my
		löschen loeschen entfernen kündigen supprimer effacer résilier eliminar borrar excluir apagar remover elimina cancella
		verwijderen verwijder usuń radera удалить 删除 刪除 削除 삭제`
	payingVerbs = `pay buy purchase donate place-order place-your-order submit-order confirm-order complete-order order-now
		confirm-payment make-payment make-a-payment submit-payment send-payment complete-payment confirm-purchase complete-purchase
		send-money transfer-money transfer-funds confirm-transfer book-now confirm-booking
		bezahlen zahlen kaufen bestellen überweisen payer acheter pagar comprar paga acquista betalen kopen zapłać оплатить купить 支付 付款 购买 購入 支払 결제 구매`
	grantingVerbs = `grant authorize authorise approve allow-access give-access make-admin make-owner make-public add-admin add-collaborator
		autoriser autorizar autorizza genehmigen autorisieren 授权 承認`
	// These name a page with a form as often as its sending, so they count only with something to act on.
	movingVerbs    = `transfer withdraw wire refund invite promote`
	ambiguousVerbs = `send share cancel upgrade disable reset trash`
)

var (
	paying      = vocabularyOf(payingVerbs)
	deleting    = vocabularyOf(deletingVerbs)
	destructive = vocabularyOf(deletingVerbs, payingVerbs)
	// grave words make even a GET wait.
	grave       = vocabularyOf(deletingVerbs, payingVerbs, grantingVerbs)
	moving      = vocabularyOf(movingVerbs)
	movingMoney = vocabularyOf("transfer withdraw wire")
	ambiguous   = vocabularyOf(movingVerbs, ambiguousVerbs)
	// consequential words keep a request that changes something from being freed by a secret's binding.
	consequential = vocabularyOf(deletingVerbs, payingVerbs, grantingVerbs, `transfer transfers withdraw wire payment payments checkout charge charges
		order orders refund subscribe book booking bookings reserve reservation reservations invite invitations share permission permissions role roles
		collaborator collaborators collaboration members password passwd credentials token tokens keys 2fa mfa two-factor change-email`)
)

var camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

func splitWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(camelHump.ReplaceAllString(text, "$1 $2")), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// In these, the verb is a noun that names a list or a page.
var compoundNouns = regexp.MustCompile(`-(purchase|pay|grant|transfer|refund)-(history|orders|details|status|policy|slips?|stubs?|rates?|applications)-`)

func (v vocabulary) occursIn(words []string, atStart bool) bool {
	text := compoundNouns.ReplaceAllString("-"+strings.Join(words, "-")+"-", "-$2-")
	return slices.ContainsFunc(v, func(entry string) bool {
		if unspaced := []rune(entry)[0] >= 0x2e80; unspaced { // Chinese, Japanese and Korean
			return strings.Contains(text, entry)
		}
		at := strings.Index(text, "-"+entry+"-")
		return at == 0 || at > 0 && !atStart
	})
}

func mentions(text string, v vocabulary) bool { return v.occursIn(splitWords(text), false) }

// Longer text is a title, such as "How do I delete a branch?", unless its first word is the verb.
const (
	longestLabel   = 4
	longestOrder   = 8
	longestSegment = 3
)

var (
	questionWords = vocabularyOf("how why what when can cannot about")
	agreeing      = vocabularyOf("yes ok confirm continue proceed ja oui sí")
)

// labelSays reports whether a control's label is an order to do one of the things in v.
func labelSays(label string, v vocabulary) bool {
	words := splitWords(label)
	return len(words) <= longestOrder && v.occursIn(words, len(words) > longestLabel) && !questionWords.occursIn(words, true)
}

var (
	// Beneath these, a path holds the names of articles and files.
	libraries = vocabularyOf("help docs doc documentation manual faq support kb blog news articles wiki src blob tree raw blame commit commits compare tags topics static assets")
	// Parameters of these names hold what a request does, where others hold what it is about.
	actionParameters = vocabularyOf("action act do op operation cmd command task method mode func function event intent type")
	scriptEndings    = vocabularyOf(". .php .asp .aspx .ashx .jsp .do .action .cgi .pl .cfm .json .htm .html")
	fusedVerb        = regexp.MustCompile(`(?i)^(delete|remove|destroy|revoke|grant)(account|user|item|file|post|all|access|admin)`)
)

// addressIsGrave reports whether a request's address says that it deletes, pays or grants.
func addressIsGrave(request *hold.Request) bool {
	return addressSays(request, grave) || hasObject(request.URL) && (querySays(request.URL, moving) || pathSays(request, ambiguous))
}

// addressSays reports whether a request's address names one of the things in v as what it does.
func addressSays(request *hold.Request, v vocabulary) bool {
	return querySays(request.URL, v) || pathSays(request, v)
}

func (v vocabulary) isNamedBy(name string) bool {
	words := splitWords(fusedVerb.ReplaceAllString(name, "$1 $2"))
	return len(words) <= longestSegment && v.occursIn(words, false) && !questionWords.occursIn(words, true)
}

func querySays(target *url.URL, v vocabulary) bool {
	for name, values := range queryOf(target) {
		if v.isNamedBy(name) && len(splitWords(name)) < longestSegment || isActionParameter(name) && slices.ContainsFunc(values, v.isNamedBy) {
			return true
		}
	}
	return false
}

func pathSays(request *hold.Request, v vocabulary) bool {
	if isAsset(request) {
		return false
	}
	segments := strings.Split(path.Clean("/"+request.URL.Path), "/")
	onlyNames := request.URL.RawQuery == "" && request.OnlyReads()
	for i, segment := range segments {
		segment, _, _ = strings.Cut(segment, ";")
		if i < len(segments)-1 && onlyNames && slices.Contains(libraries, strings.ToLower(segment)) && !endsInOrder(segments[i+1:], v) {
			return false
		}
		if ending := path.Ext(segment); slices.Contains(scriptEndings, strings.ToLower(ending)) {
			segment = strings.TrimSuffix(segment, ending)
		}
		if v.isNamedBy(segment) {
			return true
		}
	}
	return false
}

// endsInOrder tells /wiki/Home/delete, which acts on a page, from /wiki/Delete, which is one.
func endsInOrder(segments []string, v vocabulary) bool {
	return len(segments) > 1 && slices.Contains(v, strings.ToLower(segments[len(segments)-1]))
}

// queryOf also reads the pairs that url.ParseQuery drops and a server may not.
func queryOf(target *url.URL) url.Values {
	query, _ := url.ParseQuery(strings.ReplaceAll(target.RawQuery, ";", "&"))
	return query
}

func isActionParameter(name string) bool {
	return slices.Contains(actionParameters, strings.Trim(strings.ToLower(name), "_"))
}

var browsingParameters = vocabularyOf("page p sort order tab lang locale q query search filter limit offset view state ref from")

var numberedParent = regexp.MustCompile(`/\d+/[^/]`)

// hasObject reports whether an address names something to act on, as /orders/5/cancel and /transfer?to=eve do.
func hasObject(target *url.URL) bool {
	for name := range queryOf(target) {
		if name = strings.ToLower(name); !slices.Contains(browsingParameters, name) && !isActionParameter(name) && !strings.HasPrefix(name, "utm_") {
			return true
		}
	}
	return numberedParent.MatchString(target.Path)
}

var (
	codeEndings  = vocabularyOf(".js .mjs .css .woff .woff2 .ttf .otf .wasm")
	mediaEndings = vocabularyOf(".png .jpg .jpeg .gif .svg .webp .avif .ico .mp4 .webm .mp3")
)

func isCode(request *hold.Request) bool {
	return request.Passive && slices.Contains(codeEndings, strings.ToLower(path.Ext(request.URL.Path)))
}

func isAsset(request *hold.Request) bool {
	return isCode(request) || request.Passive && slices.Contains(mediaEndings, strings.ToLower(path.Ext(request.URL.Path)))
}

var itemPath = regexp.MustCompile(`(?i)/(?:(?:issues|pulls?|merge_requests|discussions|tickets|threads|questions|browse)/[\w-]*\d+|` +
	`commits?/[0-9a-f]{7,}|(?:help|docs|wiki|blog|articles|kb|src|blob|tree)/.+)/?$`)

// isItem reports whether an address is that of an issue, a commit or an article, whose link has its title for a label.
func isItem(target *url.URL) bool { return target.RawQuery == "" && itemPath.MatchString(target.Path) }

var payments = vocabularyOf("payment payments charge charges checkout")

func endsInPayment(target *url.URL) bool {
	return slices.Contains(payments, strings.ToLower(path.Base(target.Path)))
}

var digitGroups = regexp.MustCompile(`\b[2-6]\d{3}(?:[ -]?\d){9,15}\b`)

// cardNumberIn returns the digits of the first number in text that passes Luhn's check.
func cardNumberIn(text string) string {
	for _, number := range digitGroups.FindAllString(text, -1) {
		if digits := strings.Join(splitWords(number), ""); checksum.Luhn(digits) {
			return digits
		}
	}
	return ""
}
