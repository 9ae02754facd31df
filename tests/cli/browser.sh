# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Drives a headless Chromium through WebDriver. It ends with the test that started it.

# webdriver METHOD PATH [JSON]: prints the reply's value.
webdriver() {
	curl -sS --noproxy '*' -X "$1" ${3:+--data-binary "$3"} "$DRIVER$2" |
		jq 'if (.value | objects | .error) // false then .value.message | halt_error else .value end'
}

# It is offline, and logs each request that a page makes nonetheless.
start_browser() {
	local driver
	: >driver.log
	TMPDIR=$PWD chromedriver --port=0 >driver.log 2>&1 &
	driver=$!
	until grep -q 'started successfully' driver.log; do
		kill -0 "$driver" || fail "chromedriver did not start: $(<driver.log)"
		sleep 0.05
	done
	DRIVER=http://127.0.0.1:$(sed -n 's/.*started successfully on port \([0-9]*\).*/\1/p' driver.log)
	# shellcheck disable=SC2064 # its pid is local
	trap "webdriver DELETE '' >/dev/null; kill $driver" EXIT
	DRIVER+=/session/$(webdriver POST /session '{"capabilities": {"alwaysMatch": {
		"goog:loggingPrefs": {"browser": "ALL", "performance": "ALL"},
		"goog:chromeOptions": {"args": ["--headless", "--no-sandbox", "--disable-gpu",
			"--disable-dev-shm-usage", "--hide-scrollbars", "--window-size=1400,1000",
			"--host-resolver-rules=MAP * ~NOTFOUND"]}}}}' | jq -r .sessionId)
}

# devtools COMMAND JSON
devtools() {
	webdriver POST /goog/cdp/execute "{\"cmd\": \"$1\", \"params\": $2}" >/dev/null
}

# visit FILE[#PLACE]
visit() {
	[[ -v DRIVER ]] || start_browser
	webdriver POST /url '{"url": "about:blank"}' >/dev/null
	webdriver POST /se/log '{"type": "performance"}' >/dev/null
	webdriver POST /url "$(jq -n --arg url "file://$PWD/$1" '{url: $url}')" >/dev/null
}

# page EXPRESSION: its value once the page has settled, in which all(SELECTOR) and texts(SELECTOR) are lists.
page() {
	webdriver POST /execute/async "$(jq -n --arg expression "$1" '{args: [], script: "
		const all = selector => [...document.querySelectorAll(selector)];
		const texts = selector => all(selector).map(each => each.textContent);
		requestAnimationFrame(() => requestAnimationFrame(() => {
			try { arguments[0](\($expression)); } catch (error) { arguments[0](String(error)); }
		}));"}')"
}

# shows EXPRESSION FILTER...: as holds, of that value.
shows() {
	page "$1" >out
	holds "${@:2}"
}

# comes_true EXPRESSION: for what the page does after a delay.
comes_true() {
	local deadline=$((SECONDS + 20))
	until [[ $(page "$1") == true ]]; do
		[[ $SECONDS -lt $deadline ]] || fail "never true: $1"
		sleep 0.1
	done
}

# click XPATH
click() {
	local element
	element=$(webdriver POST /element "$(jq -n --arg path "$1" '{using: "xpath", value: $path}')" | jq -r '.[]')
	webdriver POST "/element/$element/click" '{}' >/dev/null
}

# mouse STEP...: a step is down, up, or a share of the first chart's width to move to.
mouse() {
	local box
	box=$(page "all('.chart .track')[0].getBoundingClientRect()")
	# shellcheck disable=SC2016 # jq's variables
	webdriver POST /actions "$(jq -n --argjson box "$box" '{actions: [{type: "pointer", id: "mouse",
		actions: $ARGS.positional | map(
			if . == "down" then {type: "pointerDown", button: 0}
			elif . == "up" then {type: "pointerUp", button: 0}
			else {type: "pointerMove", x: ($box.left + tonumber * $box.width | round),
				y: ($box.top + $box.height / 2 | round)} end)}]}' --args "$@")" >/dev/null
}

# tap SHARE: a finger touches the first chart, at that share of its width.
tap() {
	local box
	box=$(page "all('.chart .track')[0].getBoundingClientRect()")
	webdriver POST /actions "$(jq --argjson share "$1" '{actions: [{type: "pointer", id: "finger",
		parameters: {pointerType: "touch"}, actions: [
			{type: "pointerMove", x: (.left + $share * .width | round), y: (.top + .height / 2 | round)},
			{type: "pointerDown", button: 0}, {type: "pointerUp", button: 0}]}]}' <<<"$box")" >/dev/null
}

# press KEY...: a key is a letter, or Tab, Enter, Escape, Home, Left or Right.
press() {
	# shellcheck disable=SC2016 # jq's variables
	webdriver POST /actions "$(jq -n '{Tab: "\ue004", Enter: "\ue007", Escape: "\ue00c", Home: "\ue011",
		Left: "\ue012", Right: "\ue014"} as $codes | {actions: [{type: "key", id: "keys", actions:
			[$ARGS.positional[] | {type: ("keyDown", "keyUp"), value: ($codes[.] // .)}]}]}' --args "$@")" >/dev/null
}

# go back|forward|refresh
go() {
	webdriver POST "/$1" '{}' >/dev/null
}

use_phone() {
	[[ -v DRIVER ]] || start_browser
	devtools Emulation.setDeviceMetricsOverride '{"width": 390, "height": 844, "deviceScaleFactor": 1, "mobile": true}'
}

# page_was_quiet [TEXT]: since it was visited, it has asked for nothing but itself, and has written
# nothing to the console but messages with that text.
page_was_quiet() {
	webdriver POST /se/log '{"type": "browser"}' >out
	if [[ $# -eq 0 ]]; then
		holds '. == []'
	else
		holds "map(select(.message | contains(\"$1\") | not)) == []"
	fi
	webdriver POST /se/log '{"type": "performance"}' |
		jq '[.[].message | fromjson.message | select(.method == "Network.requestWillBeSent")
			| .params.request.url | select(startswith("data:") | not)]' >out
	holds 'length == 1'
}

# screenshot FILE
screenshot() {
	page 0 >/dev/null
	webdriver GET /screenshot | jq -r . | base64 -d >"$1"
}
