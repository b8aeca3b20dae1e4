package security

import (
	"crypto/hmac"
	"crypto/sha1" //nolint:gosec // the shuffle service's choice
	"encoding/base64"
	"strconv"
)

// SignShuffle signs a request to the shuffle service with a job token, given the
// path and query exactly as they will be sent. It returns the request's UrlHash
// header, and a test of the ReplyHash header, by which the service proves that
// it knows the token too.
func (t Token) SignShuffle(port int, requestURI string) (urlHash string, validReply func(replyHash string) bool) {
	urlHash = t.shuffleHash(strconv.Itoa(port) + requestURI)
	return urlHash, func(replyHash string) bool {
		return hmac.Equal([]byte(replyHash), []byte(t.shuffleHash(urlHash)))
	}
}

func (t Token) shuffleHash(message string) string {
	mac := hmac.New(sha1.New, t.Password)
	mac.Write([]byte(message))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}
