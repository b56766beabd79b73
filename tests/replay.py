"""Replays a capture with RenderDoc's own module, and prints what a user would see in it, as JSON."""

import json
import sys

import renderdoc as rd

rd.InitialiseReplay(rd.GlobalEnvironment(), [])
capture = rd.OpenCaptureFile()
assert capture.OpenFile(sys.argv[1], "", None).OK()
status, replay = capture.OpenCapture(rd.ReplayOptions(), None)
assert status.OK(), status.Message()


def work(actions, regions):
    for action in actions:
        is_work = action.flags & (rd.ActionFlags.Drawcall | rd.ActionFlags.Copy | rd.ActionFlags.BeginPass)
        if is_work and not action.flags & rd.ActionFlags.CommandBufferBoundary:
            sources = []
            if action.flags & rd.ActionFlags.Drawcall:
                replay.SetFrameEvent(action.eventId, False)
                for stage in (rd.ShaderStage.Vertex, rd.ShaderStage.Pixel):
                    files = replay.GetPipelineState().GetShaderReflection(stage).debugInfo.files
                    sources.append({file.filename: file.contents for file in files})
            yield {"name": action.GetName(replay.GetStructuredFile()), "regions": regions, "sources": sources}
        yield from work(action.children, regions + [action.customName])


resources = [{"kind": rd.ResourceType(each.type).name, "name": each.name} for each in replay.GetResources()]
print(json.dumps({"work": list(work(replay.GetRootActions(), [])), "resources": resources}))
replay.Shutdown()
capture.Shutdown()
rd.ShutdownReplay()
