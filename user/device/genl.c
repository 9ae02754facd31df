// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>
#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "device/genl.h"
#include "kmod/common/soctap_uapi.h"

/* Holds any reply, so that libnl need not peek at each one first. */
#define RECEIVE_SIZE 65536

struct call {
	struct genl *genl;
	const struct nlmsghdr *request;
	genl_handler *handle;
	void *context;
	int result;
	bool answered;
};

int genl_open(struct genl *genl)
{
	static const int options[] = { NETLINK_EXT_ACK, NETLINK_CAP_ACK }, on = 1;
	int err;

	*genl = (struct genl){ .socket = allocated(nl_socket_alloc()) };
	err = genl_connect(genl->socket);
	if (err)
		return fail(
			"cannot open a netlink socket: %s; run as root, where SELinux allows it",
			nl_geterror(err));
	genl->family = genl_ctrl_resolve(genl->socket, SOCTAP_GENL_NAME);
	if (genl->family < 0)
		return fail("the module is not loaded; run insmod soctap.ko");
	for (size_t i = 0; i < ARRAY_SIZE(options); i++)
		setsockopt(nl_socket_get_fd(genl->socket), SOL_NETLINK, options[i], &on,
			   sizeof(on));
	nl_socket_set_msg_buf_size(genl->socket, RECEIVE_SIZE);
	nl_socket_disable_msg_peek(genl->socket);
	return 0;
}

void genl_close(struct genl *genl)
{
	nl_socket_free(genl->socket);
	genl->socket = NULL;
}

struct nl_msg *genl_request(const struct genl *genl, uint8_t command, size_t size)
{
	struct nl_msg *request = allocated(nlmsg_alloc_size(NLMSG_HDRLEN + GENL_HDRLEN + size));

	genlmsg_put(request, NL_AUTO_PORT, NL_AUTO_SEQ, genl->family, 0, 0, command,
		    SOCTAP_GENL_VERSION);
	return request;
}

static int on_reply(struct nl_msg *reply, void *argument)
{
	struct genlmsghdr *header = nlmsg_data(nlmsg_hdr(reply));
	struct call *call = argument;

	if (call->handle)
		call->result = call->handle(call->context, genlmsg_attrdata(header, 0),
					    genlmsg_attrlen(header, 0));
	return NL_OK;
}

static int on_ack(struct nl_msg *ack __maybe_unused, void *argument)
{
	((struct call *)argument)->answered = true;
	return NL_STOP;
}

/* libnl does not read the extended ack, which follows the capped error. */
static int on_error(struct sockaddr_nl *from __maybe_unused, struct nlmsgerr *error, void *argument)
{
	struct nlmsghdr *header = (struct nlmsghdr *)((char *)error - NLMSG_HDRLEN);
	struct nlattr *text = NULL, *offset = NULL;
	struct call *call = argument;

	if (header->nlmsg_flags & NLM_F_ACK_TLVS) {
		text = nlmsg_find_attr(header, sizeof(*error), NLMSGERR_ATTR_MSG);
		offset = nlmsg_find_attr(header, sizeof(*error), NLMSGERR_ATTR_OFFS);
	}
	call->genl->error = -error->error;
	if (offset && nla_get_u32(offset) < call->request->nlmsg_len)
		call->genl->culprit =
			(const void *)((const char *)call->request + nla_get_u32(offset));
	call->result = fail("%s", text ? nla_get_string(text) : strerror(-error->error));
	call->answered = true;
	return NL_STOP;
}

int genl_call(struct genl *genl, struct nl_msg *request, genl_handler *handle, void *context)
{
	struct call call = { genl, nlmsg_hdr(request), handle, context, 0, false };
	int err;

	genl->error = 0;
	genl->culprit = NULL;
	nl_socket_modify_cb(genl->socket, NL_CB_VALID, NL_CB_CUSTOM, on_reply, &call);
	nl_socket_modify_cb(genl->socket, NL_CB_ACK, NL_CB_CUSTOM, on_ack, &call);
	nl_socket_modify_err_cb(genl->socket, NL_CB_CUSTOM, on_error, &call);
	err = nl_send_auto(genl->socket, request);
	while (err >= 0 && !call.answered)
		err = nl_recvmsgs_default(genl->socket);
	if (!call.answered)
		return fail("lost touch with the module: %s; see dmesg", nl_geterror(err));
	return call.result;
}
