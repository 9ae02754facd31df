// SPDX-License-Identifier: GPL-2.0
// Reads the strings that pack.c writes.
'use strict';

const BASE64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const MORE_DIGITS = 32;

/**
 * Each value is the top three bytes of a float, in base64.
 * @param {string} packed
 * @returns {Float32Array}
 */
function unpackValues(packed) {
	const bytes = atob(packed);

	return new Float32Array(Uint32Array.from({ length: bytes.length / 3 }, (_, i) =>
		bytes.charCodeAt(3 * i) << 24 | bytes.charCodeAt(3 * i + 1) << 16 |
		bytes.charCodeAt(3 * i + 2) << 8).buffer);
}

/**
 * @param {string} packed
 * @returns {Span[]} in order of time
 */
function unpackStretches(packed) {
	const stretches = [];
	let at = 0, end = 0, length = 0;
	const nextNumber = () => {
		let number = 0;

		for (let digit = MORE_DIGITS, worth = 1; digit >= MORE_DIGITS; worth *= MORE_DIGITS) {
			digit = BASE64.indexOf(packed[at++]);
			number += digit % MORE_DIGITS * worth;
		}
		return number;
	};

	while (at < packed.length) {
		const code = nextNumber(), start = end + (code % 2 ? nextNumber() : 0);

		length += (code % 4 >= 2 ? -1 : 1) * Math.floor(code / 4);
		end = start + length;
		stretches.push({ start_s: start / 1e6, end_s: end / 1e6 });
	}
	return stretches;
}
